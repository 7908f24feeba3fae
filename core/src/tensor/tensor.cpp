#include "sampan/tensor.h"

#include "backend/cpu/cpu.h"
#include "backend/gpu.h"
#include "calls/call.h"
#include "check.h"
#include "tensor/impl.h"

namespace sampan {

Tensor allocate(std::string_view op, Shape shape, DType dtype, Backend& backend, bool pinned) {
  check_shape(op, shape);
  auto storage = std::make_shared<Storage>(backend, count(shape) * size_of(dtype), pinned);
  return Tensor(std::make_shared<TensorImpl>(
      TensorImpl{std::move(storage), Layout::dense(std::move(shape)), dtype}));
}

Tensor alias(const Tensor& x, Layout layout) {
  return Tensor(
      std::make_shared<TensorImpl>(TensorImpl{x.impl().storage, std::move(layout), x.dtype()}));
}

bool is_aligned(const std::byte* data, DType dtype) {
  return reinterpret_cast<uintptr_t>(data) % std::min<int64_t>(size_of(dtype), 8) == 0;
}

void refuse_blank(const Tensor& x) {
  fail<RuntimeError>("LazyGuard", "a weight of the shape ", x.shape(),
                     " has no values yet; load a state that has it, or make it outside the guard");
}

View view_of(const Tensor& x) {
  const TensorImpl& impl = x.impl();
  if (impl.storage->is_blank) refuse_blank(x);
  if (impl.storage->pinned) gpus->settle(impl.storage->data);
  if (impl.storage->mirror) impl.storage->mirror->pull(x);
  return {impl.storage->data + impl.layout.offset * size_of(impl.dtype), impl.dtype,
          impl.layout.shape, impl.layout.strides, impl.storage->backend.device};
}

void begin_write(std::string_view op, const Tensor& x) {
  require(!x.impl().storage->read_only, op,
          "the tensor shares memory that is read-only; clone it before writing to it");
  x.impl().storage->unshare();
  ++x.impl().storage->version;
}

void end_write(const Tensor& x) {
  if (x.impl().storage->mirror) x.impl().storage->mirror->push(x);
}

void copy_elements(const Tensor& out, const Tensor& x) {
  backend_of(is_on_gpu(out) ? out : x).copy(view_of(out), view_of(x));
}

Tensor Tensor::from_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype) {
  check_shape("to_tensor", shape);
  require(std::ssize(bytes) == count(shape) * size_of(dtype), "to_tensor", "the shape ", shape,
          " holds ", count(shape), " elements, got ", std::ssize(bytes) / size_of(dtype));
  Tensor x = allocate("to_tensor", shape, dtype, default_backend());
  // As bytes, since they need not be aligned.
  const int64_t length = std::ssize(bytes), step = 1;
  const View target = view_of(x);
  const View host{const_cast<std::byte*>(bytes.data()), DType::UInt8, {&length, 1}, {&step, 1}};
  backend_of(x).copy({target.data, host.dtype, host.shape, host.strides, target.device}, host);
  return x;
}

Tensor Tensor::borrow(std::span<std::byte> bytes, const Shape& shape, DType dtype,
                      std::function<void()> deleter) {
  auto storage = std::make_shared<Storage>(cpu_backend(), bytes, std::move(deleter));
  check_shape("borrow", shape);
  require(std::ssize(bytes) == count(shape) * size_of(dtype), "borrow", "the shape ", shape,
          " holds ", count(shape), " elements, got ", std::ssize(bytes) / size_of(dtype));
  require(is_aligned(bytes.data(), dtype), "borrow", "the memory is not aligned for ", dtype);
  return Tensor(
      std::make_shared<TensorImpl>(TensorImpl{std::move(storage), Layout::dense(shape), dtype}));
}

Tensor Tensor::borrow_read_only(std::span<const std::byte> bytes, const Shape& shape, DType dtype,
                                std::function<void()> deleter) {
  Tensor x = borrow({const_cast<std::byte*>(bytes.data()), bytes.size()}, shape, dtype,
                    std::move(deleter));
  x.impl().storage->read_only = true;
  return x;
}

void Tensor::read(void* elements, DType as) const {
  if (is_intercepted()) report_read(*this);
  const Layout dense = Layout::dense(shape());
  backend_of(*this).copy({static_cast<std::byte*>(elements), as, dense.shape, dense.strides},
                         view_of(*this));
}

TensorImpl& Tensor::refuse_undefined() { fail("Tensor", "this tensor is undefined"); }

DType Tensor::dtype() const { return impl().dtype; }

const Layout& Tensor::layout() const { return impl().layout; }

int64_t Tensor::shape(int64_t axis) const {
  axis = resolve_axis("shape", axis, ndim());
  return ndim() == 0 ? 1 : shape()[axis];
}

}  // namespace sampan
