#include "backend/backend.h"
#include "ops/op.h"

namespace sampan {
namespace {

/// Paddle's rule: bools and the signed integers add up in int64.
DType sum_dtype(DType dtype) {
  return is_inexact(dtype) || dtype == DType::UInt8 ? dtype : DType::Int64;
}

void check_not_empty(std::string_view op, const Tensor& x, const Axes& axes) {
  for (const int64_t axis : axes) {
    require(x.shape(axis) > 0, op, "axis ", axis, " of the shape ", x.shape(),
            " has no element to choose");
  }
}

/// Equal extremes share the gradient.
Tensor extreme(std::string_view op, const fn::Fold& f, const Tensor& x, const Axes& axis,
               bool keepdim) {
  const Axes axes = reduced_axes(op, x, axis);
  check_not_empty(op, x, axes);
  const Tensor best = reduce(op, f, x, axes, x.dtype());
  const auto share = [axes](auto& g, auto& x, auto& best) {
    const Tensor hits = astype((x == best) | (x != x), g.dtype());
    return g * hits / sum(hits, axes, {}, true);
  };
  return drop_axes(record(op, best).wrt(x, share, x, best), axes, keepdim);
}

Tensor arg_extreme(std::string_view op, const Tensor& x, std::optional<int64_t> axis, bool keepdim,
                   DType dtype, bool largest) {
  require<TypeError>(!is_complex(x), op, "complex numbers have no order");
  require(dtype == DType::Int32 || dtype == DType::Int64, op, "dtype must be int32 or int64, got ",
          dtype);
  const Axes axes = reduced_axes(op, x, axis ? Axes(*axis) : Axes());
  check_not_empty(op, x, axes);
  const Tensor lanes = axes.size() == 1 ? moveaxis(detach(x), axes, -1) : flatten(detach(x));
  Shape shape = lanes.shape();
  shape.back() = 1;
  const Tensor positions = allocate(op, shape, DType::Int64, backend_of(x));
  backend_of(x).arg_extreme(view_of(positions), view_of(lanes), largest);
  shape = x.shape();
  for (const int64_t reduced : axes) shape[reduced] = 1;
  return astype(drop_axes(reshape_exactly(positions, shape), axes, keepdim), dtype);
}

/// For each element, the product of the others along `axes`. Dividing would fail at a zero.
Tensor product_of_others(const Tensor& x, const Axes& axes) {
  const Tensor is_zero = x == 0, safe = where(is_zero, 1, x);
  const Tensor zeros_only = where(is_zero, x, 0);
  const Tensor other_zeros = sum(is_zero, axes, {}, true) - astype(is_zero, DType::Int64);
  // A single other zero stays in the product as itself, so that second derivatives are right.
  const Tensor other_zero = sum(zeros_only, axes, x.dtype(), true) - zeros_only;
  return prod(safe, axes, true) / safe *
         where(other_zeros == 0, 1, where(other_zeros == 1, other_zero, 0));
}

Tensor truth(std::string_view op, const fn::Fold& f, const Tensor& x, const Axes& axis,
             bool keepdim) {
  const Axes axes = reduced_axes(op, x, axis);
  return drop_axes(reduce(op, f, astype(x, DType::Bool), axes, DType::Bool), axes, keepdim);
}

}  // namespace

Axes reduced_axes(std::string_view op, const Tensor& x, const Axes& axes) {
  Axes resolved = resolve_axes(op, axes, x.ndim());
  return axes.empty() || x.ndim() == 0 ? all_axes(x.ndim()) : resolved;
}

Tensor drop_axes(const Tensor& reduced, const Axes& axes, bool keepdim) {
  return keepdim || axes.empty() ? reduced : squeeze(reduced, axes);
}

/// The sum over `axis`, or of all elements.
/// @op method
Tensor sum(const Tensor& x, const Axes& axis /* = {} */, std::optional<DType> dtype /* = {} */,
           bool keepdim /* = false */) {
  const Axes axes = reduced_axes("sum", x, axis);
  const Tensor terms = astype(x, dtype.value_or(x.dtype()));
  const Tensor total = reduce("sum", fn::Add(), terms, axes, dtype.value_or(sum_dtype(x.dtype())));
  // The engine broadcasts the gradient back.
  return drop_axes(record("sum", total).wrt(terms, unchanged), axes, keepdim);
}

/// The mean over `axis`, or of all elements. That of integers is rounded towards zero.
/// @op method
Tensor mean(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */,
            std::optional<DType> dtype /* = {} */) {
  const Axes axes = reduced_axes("mean", x, axis);
  int64_t terms = 1;
  for (const int64_t reduced : axes) terms *= x.shape(reduced);
  const DType result = dtype.value_or(x.dtype());
  // The sum must fit even where only the mean would.
  const DType wide = is_inexact(result) ? promote_types(result, DType::Float32) : DType::Float64;
  return astype(sum(x, axes, wide, keepdim) / terms, result);
}

/// The product over `axis`, or of all elements.
/// @op method
Tensor prod(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */,
            std::optional<DType> dtype /* = {} */) {
  const Axes axes = reduced_axes("prod", x, axis);
  const Tensor factors = astype(x, dtype.value_or(x.dtype()));
  const Tensor product = reduce("prod", fn::Multiply(), factors, axes, factors.dtype());
  const auto rule = [axes](auto& g, auto& factors) { return g * product_of_others(factors, axes); };
  return drop_axes(record("prod", product).wrt(factors, rule, factors), axes, keepdim);
}

/// The largest element over `axis`, or of all. NaN wins.
/// @op method alias=amax
Tensor max(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return extreme("max", fn::Maximum(), x, axis, keepdim);
}

/// The smallest element over `axis`, or of all. NaN wins.
/// @op method alias=amin
Tensor min(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return extreme("min", fn::Minimum(), x, axis, keepdim);
}

/// The position of the first largest element along `axis`, or in the flattened tensor.
/// @op method
Tensor argmax(const Tensor& x, std::optional<int64_t> axis /* = {} */, bool keepdim /* = false */,
              DType dtype /* = DType::Int64 */) {
  return arg_extreme("argmax", x, axis, keepdim, dtype, true);
}

/// The position of the first smallest element along `axis`, or in the flattened tensor.
/// @op method
Tensor argmin(const Tensor& x, std::optional<int64_t> axis /* = {} */, bool keepdim /* = false */,
              DType dtype /* = DType::Int64 */) {
  return arg_extreme("argmin", x, axis, keepdim, dtype, false);
}

/// Whether every element is true, over `axis` or of all.
/// @op method
Tensor all(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return truth("all", fn::Multiply(), x, axis, keepdim);
}

/// Whether some element is true, over `axis` or of all.
/// @op method
Tensor any(const Tensor& x, const Axes& axis /* = {} */, bool keepdim /* = false */) {
  return truth("any", fn::Add(), x, axis, keepdim);
}

}  // namespace sampan
