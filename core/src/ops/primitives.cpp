#include "backend/gpu.h"
#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// The dtype that a functor gives for `arity` operands of `dtype`.
template <int arity, class Functors>
DType output_dtype(std::string_view op, const Functors& functor, DType dtype) {
  const auto of_functor = [&]<class F>(const F& /*f*/) {
    return with_compute_type(dtype, [&]<class T>() -> std::optional<DType> {
      using Call =
          std::conditional_t<arity == 1, std::invoke_result<F, T>, std::invoke_result<F, T, T>>;
      if constexpr (requires { typename Call::type; }) {
        return std::same_as<typename Call::type, bool> ? DType::Bool : dtype;
      } else {
        return {};
      }
    });
  };
  const std::optional<DType> output = std::visit(of_functor, functor);
  if (!output) fail<TypeError>(op, "tensors of ", dtype, " are not supported");
  return *output;
}

}  // namespace

Tensor map(std::string_view op, const fn::Unary& f, const Tensor& x) {
  Tensor out = allocate(op, x.shape(), output_dtype<1>(op, f, x.dtype()), backend_of(x));
  backend_of(x).map(f, view_of(out), view_of(x));
  return out;
}

Tensor map(std::string_view op, const fn::Binary& f, const Tensor& x, const Tensor& y) {
  const auto [dtype, wide] = std::minmax({x.dtype(), y.dtype()});
  require<TypeError>(
      dtype == wide || (kind_of(dtype) == kind_of(wide) && (x.dtype() == wide ? x : y).ndim() == 0),
      op, "dtypes must agree, got ", x.dtype(), " and ", y.dtype());
  if (!is_at(y, backend_of(x)))
    fail(op, "places must agree, got ", x.place().name(), " and ", y.place().name());
  Tensor out = allocate(op, common_shape(op, x.shape(), y.shape()), output_dtype<2>(op, f, dtype),
                        backend_of(x));
  if (compute_dtype(dtype) == compute_dtype(wide)) {
    backend_of(x).map(f, view_of(out), view_of(x), view_of(y));
  } else {
    backend_of(x).map(f, view_of(out), view_of(astype(detach(x), wide)),
                      view_of(astype(detach(y), wide)));
  }
  return out;
}

Tensor add_into(const Tensor& own, const Tensor& y) {
  const bool has_gradient = is_grad_enabled() && !(stop_gradient(own) && stop_gradient(y));
  if (has_gradient || !is_floating_point(own) || own.dtype() != y.dtype() ||
      !is_at(y, backend_of(own)) || common_shape("add", own.shape(), y.shape()) != own.shape()) {
    return own + y;
  }
  backend_of(own).map(fn::Add(), view_of(own), view_of(own), view_of(y));
  return own;
}

Tensor reduce(std::string_view op, const fn::Fold& f, const Tensor& x, const Axes& axes,
              DType dtype) {
  output_dtype<2>(op, f, x.dtype());
  Shape shape = x.shape();
  for (const int64_t axis : axes) shape[axis] = 1;
  Tensor out = allocate(op, std::move(shape), dtype, backend_of(x));
  backend_of(x).reduce(f, view_of(out), view_of(x));
  return out;
}

Tensor sum_of_products(const Tensor& x, const Tensor& y, const Axes& axes) {
  // Short sums keep their order, and so print alike on every processor.
  constexpr int64_t kShortest = 32;
  Shape shape = x.shape();
  bool are_last = true;
  for (const int64_t axis : axes) shape[axis] = 1, are_last &= axis >= x.ndim() - std::ssize(axes);
  if (are_last && x.size() > kShortest * count(shape) && x.shape() == y.shape() &&
      x.dtype() == y.dtype() && is_floating_point(x) && !is_half(x.dtype()) && is_contiguous(x) &&
      is_contiguous(y)) {
    const Tensor out = allocate("sum", std::move(shape), x.dtype(), backend_of(x));
    const auto times = [](auto& g, auto& other) { return g * other; };
    if (backend_of(x).dot(view_of(out), view_of(x), view_of(y)))
      return record("sum", out).wrt(x, times, y).wrt(y, times, x);
  }
  return sum(x * y, axes, {}, true);
}

Tensor scan(std::string_view op, const fn::Fold& f, const Tensor& x) {
  Tensor out = allocate(op, x.shape(), output_dtype<2>(op, f, x.dtype()), backend_of(x));
  backend_of(x).scan(f, view_of(out), view_of(x));
  return out;
}

void expect_within(const Tensor& x, double low, double high, Refusal refuse) {
  if (x.size() == 0) return;
  if (GpuBackend* gpu = as_gpu(backend_of(x)))
    return gpu->expect_within(view_of(x), low, high, std::move(refuse));
  const Axes axes = all_axes(x.ndim());
  for (const fn::Fold& extreme : {fn::Fold(fn::Minimum()), fn::Fold(fn::Maximum())}) {
    const Scalar found = item(reduce("check", extreme, x, axes, x.dtype()));
    if (!(low <= found.real() && found.real() <= high)) refuse(found);
  }
}

}  // namespace sampan
