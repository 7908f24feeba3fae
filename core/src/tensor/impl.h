// The insides of a tensor, for ops and autograd.
#pragma once

#include <memory>

#include "backend/gpu.h"
#include "sampan/tensor.h"
#include "tensor/storage.h"

namespace sampan {

class Node;

/// A place in the autograd graph: one of a node's outputs.
struct Edge {
  std::shared_ptr<Node> node;
  int output = 0;

  bool operator==(const Edge&) const = default;
};

struct TensorImpl {
  std::shared_ptr<Storage> storage;
  Layout layout;
  DType dtype;

  bool stop_gradient = true;
  /// Where this tensor's gradient goes. A leaf gets its node when it first needs one.
  Edge history;
  /// For a view, the tensor whose history an in-place write to either of them rewrites.
  Tensor base;
  /// Counts those rewrites. A view whose count is behind its base's has a stale history.
  uint64_t rewrites = 0;
  /// The views of this tensor that gradients will need. A write first gives each its own copy.
  std::vector<std::weak_ptr<TensorImpl>> saved_views;
  /// 0 until `tensor_id` is asked for it.
  int64_t id = 0;
};

/// A new dense tensor whose elements are not yet written.
Tensor allocate(std::string_view op, Shape shape, DType dtype, Backend& backend,
                bool pinned = false);

/// A tensor over the storage of `x`, with no history.
Tensor alias(const Tensor& x, Layout layout);

/// Whether kernels can use elements of `dtype` that start at `data`.
bool is_aligned(const std::byte* data, DType dtype);

/// Throws for a tensor whose storage is blank.
[[noreturn]] void refuse_blank(const Tensor& x);

/// Where a kernel finds the elements of `x`. It borrows from `x`. If `x` is pinned, this waits
/// for the copies that touch it, and if it has a mirror, this fetches the elements from there.
View view_of(const Tensor& x);

/// These two go before and after each kernel that writes to a tensor that is not new. The first
/// throws if the memory is read-only, and may move the elements, so views are taken after it.
void begin_write(std::string_view op, const Tensor& x);
void end_write(const Tensor& x);

inline Backend& backend_of(const Tensor& x) { return x.impl().storage->backend; }

inline bool is_on_gpu(const Tensor& x) { return as_gpu(backend_of(x)) != nullptr; }

/// Whether `backend` can compute on `x`.
inline bool is_at(const Tensor& x, const Backend& backend) {
  return backend_of(x).device == backend.device;
}

/// Casts `x` into `out`, wherever each of them is.
void copy_elements(const Tensor& out, const Tensor& x);

/// Whether a write to one may show in the other.
inline bool shares_storage(const Tensor& x, const Tensor& y) {
  return x.impl().storage->overlaps(*y.impl().storage);
}

/// Whether their layouts also count from the same start.
inline bool has_same_storage(const Tensor& x, const Tensor& y) {
  return x.impl().storage == y.impl().storage;
}

}  // namespace sampan
