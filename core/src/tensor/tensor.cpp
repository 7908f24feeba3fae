#include "sampan/tensor.h"

#include "backend/gpu.h"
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

View view_of(const Tensor& x) {
  const TensorImpl& impl = x.impl();
  if (impl.storage->pinned) gpus->settle(impl.storage->data);
  return {impl.storage->data + impl.layout.offset * size_of(impl.dtype), impl.dtype,
          impl.layout.shape, impl.layout.strides, impl.storage->backend.device};
}

void copy_elements(const Tensor& out, const Tensor& x) {
  backend_of(is_on_gpu(out) ? out : x).copy(view_of(out), view_of(x));
}

Tensor Tensor::from_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype) {
  check_shape("to_tensor", shape);
  require(std::ssize(bytes) == count(shape) * size_of(dtype), "to_tensor", "the shape ", shape,
          " holds ", count(shape), " elements, got ", std::ssize(bytes) / size_of(dtype));
  Tensor x = allocate("to_tensor", shape, dtype, default_backend());
  View host = view_of(x);
  host.data = const_cast<std::byte*>(bytes.data());
  host.device = kHost;
  backend_of(x).copy(view_of(x), host);
  return x;
}

void Tensor::read(void* elements, DType as) const {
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
