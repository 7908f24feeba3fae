// Sharing with a host that has a memory of its own, as Python has beside the WebAssembly module.
// Only the stretch of storage that a kernel reaches is copied, so making a view costs nothing.
#include "backend/cpu/cpu.h"
#include "ops/op.h"

namespace sampan {
namespace {

class HostMirror : public Mirror {
 public:
  HostMirror(Callback copy, DType own_dtype, DType host_dtype)
      : copy_(std::move(copy)), own_dtype_(own_dtype), host_dtype_(host_dtype) {}

  void pull(const Tensor& x) const override {
    if (x.size() == 0) return;
    const auto [part, start] = reached_by(x);
    if (host_dtype_ == own_dtype_) return void(copy_({part, start, false}));
    const Tensor staged = allocate("from_numpy", part.shape(), host_dtype_, cpu_backend());
    copy_({staged, start, false});
    copy_elements(part, staged);
  }

  void push(const Tensor& x) const override {
    if (x.size() == 0) return;
    const auto [part, start] = reached_by(x);
    const Tensor staged = astype(part, host_dtype_);
    require(
        host_dtype_ == own_dtype_ || item(equal_all(astype(staged, own_dtype_), part)).integer(),
        "from_numpy", "a value does not fit the shared array, whose dtype is ", host_dtype_);
    copy_({staged, start, true});
  }

 private:
  /// The storage from the first element of `x` to the last, as a tensor with no mirror, and the
  /// byte at which that starts in the host's copy.
  std::pair<Tensor, int64_t> reached_by(const Tensor& x) const {
    const Layout& layout = x.layout();
    int64_t low = layout.offset, high = layout.offset;
    for (size_t axis = 0; axis < layout.shape.size(); ++axis) {
      const int64_t stride = layout.strides[axis];
      (stride < 0 ? low : high) += stride * (layout.shape[axis] - 1);
    }
    const int64_t width = size_of(own_dtype_), first = low * size_of(x.dtype()) / width;
    const int64_t length = ((high + 1) * size_of(x.dtype()) + width - 1) / width - first;
    const std::span memory(x.impl().storage->data + first * width, as_length(length * width));
    return {Tensor::borrow(memory, {length}, own_dtype_), first * size_of(host_dtype_)};
  }

  Callback copy_;
  DType own_dtype_, host_dtype_;
};

}  // namespace

/// Makes the storage of `x` follow an array of `host_dtype` that the host keeps. The core calls
/// `copy(part, start, to_host)` to exchange the tensor `part` with the array's bytes from `start`.
/// @op state internal
void set_mirror(const Tensor& x, const Callback& copy, DType host_dtype, bool read_only) {
  require(!is_on_gpu(x), "from_numpy", "only a tensor in main memory can follow an array");
  Storage& storage = *x.impl().storage;
  storage.mirror = std::make_unique<HostMirror>(copy, x.dtype(), host_dtype);
  storage.read_only = read_only;
}

}  // namespace sampan
