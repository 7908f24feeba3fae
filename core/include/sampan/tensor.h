#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "sampan/dtype.h"
#include "sampan/operand.h"
#include "sampan/place.h"
#include "sampan/scalar.h"
#include "sampan/shape.h"

namespace sampan {

class Tensor;
struct TensorImpl;
struct Value;
using Tensors = std::vector<Tensor>;
/// A result that may be undefined.
using OptionalTensor = Tensor;
/// A list in which some tensors may be undefined.
using OptionalTensors = Tensors;
using Values = std::vector<Value>;
/// A result that is one tensor, or a list of them if an argument asks for more.
using OneOrMore = Value;

/// Sees a gradient on its way back, and returns its replacement or an undefined tensor.
using Hook = std::function<Tensor(const Tensor&)>;

/// A reference to an n-dimensional array. Copies of it are the same tensor, as Python's names are,
/// so `const` protects the reference and not the elements.
class Tensor {
 public:
  /// An undefined tensor: the absence of an optional argument, or of a gradient.
  Tensor() = default;
  explicit Tensor(std::shared_ptr<TensorImpl> impl) : impl_(std::move(impl)) {}

  /// Copies `bytes`, which hold the elements in row-major order.
  static Tensor from_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype);
  template <class T>
  static Tensor from(const std::vector<T>& elements, const Shape& shape) {
    return from_bytes(std::as_bytes(std::span(elements)), shape, dtype_of<T>());
  }
  template <class T>
  static Tensor from(const std::vector<T>& elements) {
    return from(elements, {std::ssize(elements)});
  }

  /// Shares `bytes`, which lie in main memory and hold the elements in row-major order. `deleter`
  /// is called once no tensor uses them, also if they are refused.
  static Tensor borrow(std::span<std::byte> bytes, const Shape& shape, DType dtype,
                       std::function<void()> deleter = {});
  /// The same, but a write to the tensor is an error.
  static Tensor borrow_read_only(std::span<const std::byte> bytes, const Shape& shape, DType dtype,
                                 std::function<void()> deleter = {});

  /// A copy of the elements in row-major order, cast to `T`.
  template <class T>
  std::vector<T> to_vector() const {
    std::vector<T> elements(as_length(size()));
    read(elements.data(), dtype_of<T>());
    return elements;
  }

  bool defined() const { return impl_ != nullptr; }
  DType dtype() const;
  const Layout& layout() const;
  const Shape& shape() const { return layout().shape; }
  /// The size of one axis, which may count from the end.
  int64_t shape(int64_t axis) const;
  int64_t ndim() const { return std::ssize(shape()); }
  /// The number of elements.
  int64_t size() const { return count(shape()); }

  Place place() const;
  /// This tensor if it is at `place`, and otherwise a copy there, through which gradients flow.
  /// Unless `blocking`, a copy from or to pinned memory may still be on its way: whatever touches
  /// that memory next waits for it.
  Tensor to(Place place, bool blocking = true) const;
  Tensor cpu() const { return to(CPUPlace()); }
  Tensor cuda(int index, bool blocking = true) const { return to(CUDAPlace(index), blocking); }
  /// A copy on this process's own GPU.
  Tensor cuda() const { return to(Place::named("gpu")); }
  Tensor pin_memory(bool blocking = true) const { return to(CUDAPinnedPlace(), blocking); }

  // A method for each op that is declared as one.
#include "sampan/tensor_methods.inc"

  /// The library's own access to the insides. Throws if the tensor is undefined.
  TensorImpl& impl() const { return impl_ ? *impl_ : refuse_undefined(); }
  std::weak_ptr<TensorImpl> weak_impl() const { return impl_; }
  /// How many references to this tensor there are.
  int64_t use_count() const { return impl_.use_count(); }

 private:
  [[noreturn]] static TensorImpl& refuse_undefined();
  void read(void* elements, DType as) const;

  std::shared_ptr<TensorImpl> impl_;
};

}  // namespace sampan
