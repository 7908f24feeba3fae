// Moving each element to a whole number, or into a range.
#include "ops/op.h"

namespace sampan {
namespace {

/// A rounding function, which leaves integers as they are and is flat everywhere else.
Tensor stepwise(std::string_view op, const fn::Unary& f, const Tensor& x) {
  if (!is_inexact(x.dtype())) return clone(x);
  return record(op, map(op, f, x)).wrt(x, [](auto& g) { return zeros_like(g); });
}

/// A bound of `clip`, as a 0-D tensor that has lost none of its digits.
Tensor bound_of(const Operand& bound) {
  const Kind kind = bound.is_tensor() ? kind_of(bound.tensor().dtype()) : bound.number().kind();
  require<TypeError>(kind != Kind::Complex, "clip", "a bound must be real");
  if (!bound.is_tensor())
    return as_dtype(bound, bound.number().is_whole() ? DType::Int64 : DType::Float64);
  require(bound.tensor().size() == 1, "clip", "a bound must have one element, got the shape ",
          bound.tensor().shape());
  return reshape_exactly(bound.tensor(), {});
}

}  // namespace

/// Each element rounded to `decimals` places. Halves go to the even neighbour, but away from zero
/// in Paddle 2.
/// @op method inplace flow=elementwise
Tensor round(const Tensor& x, int64_t decimals /* = 0 */) {
  if (is_complex(x)) return complex(round(real(x), decimals), round(imag(x), decimals));
  if (decimals == 0 || (decimals > 0 && !is_inexact(x.dtype())))
    return stepwise(
        "round", call_dialect() == Dialect::Paddle2 ? fn::Unary(fn::RoundAway()) : fn::Round(), x);
  const double unit = std::pow(10.0, std::min(std::abs(static_cast<double>(decimals)), 308.0));
  const bool fits = x.dtype() == DType::Float32 && unit < 1e38;
  const Tensor wide = fits ? x : astype(x, DType::Float64);
  if (decimals < 0) return astype(round(wide / unit) * unit, x.dtype());
  // What overflows on the way has no digits that far down.
  const Tensor shifted = wide * unit;
  return astype(where(isinf(shifted), detach(wide), round(shifted) / unit), x.dtype());
}

/// Each element rounded up.
/// @op method inplace flow=elementwise
Tensor ceil(const Tensor& x) { return stepwise("ceil", fn::Ceil(), x); }

/// Each element rounded down.
/// @op method inplace flow=elementwise
Tensor floor(const Tensor& x) { return stepwise("floor", fn::Floor(), x); }

/// Each element rounded towards zero.
/// @op method inplace flow=elementwise
Tensor trunc(const Tensor& x) { return stepwise("trunc", fn::Trunc(), x); }

/// What `trunc` takes off each element.
/// @op method inplace flow=elementwise
Tensor frac(const Tensor& x) {
  if (!is_floating_point(x)) return x - trunc(x);
  return record("frac", map("frac", fn::Frac(), x)).wrt(x, unchanged);
}

/// Each element raised to `min` and lowered to `max`. Integers with a float bound give floats.
/// @op method inplace alias=clamp flow=elementwise
Tensor clip(const Tensor& x, const Operand& min /* = {} */, const Operand& max /* = {} */) {
  const Tensor low = min.defined() ? bound_of(min) : Tensor();
  const Tensor high = max.defined() ? bound_of(max) : Tensor();
  if (low.defined() && high.defined()) {
    const double least = (min.is_tensor() ? item(low) : min.number()).real();
    const double most = (max.is_tensor() ? item(high) : max.number()).real();
    require(!(least > most), "clip", "min must not exceed max, got ", least, " and ", most);
  }
  const auto is_float = [](const Tensor& bound) { return bound.defined() && !is_integer(bound); };
  const Tensor input = is_float(low) || is_float(high) ? inexact(x) : x;
  // A bound beyond a narrow integer dtype would wrap around in it.
  const DType wide = is_inexact(input.dtype()) ? input.dtype() : DType::Int64;
  if (!min.is_tensor() && min.number().real() > 0) check_fits("clip", min.number(), input.dtype());
  if (!max.is_tensor() && max.number().real() < 0) check_fits("clip", max.number(), input.dtype());
  if (is_floating_point(x) && !min.is_tensor() && !max.is_tensor() && !tracks(x)) {
    return map("clip",
               fn::Clamp{min.defined() ? min.number().real() : -HUGE_VAL,
                         max.defined() ? max.number().real() : HUGE_VAL},
               x);
  }
  Tensor clipped = astype(input, wide);
  if (low.defined()) clipped = where(clipped < astype(low, wide), astype(low, wide), clipped);
  if (high.defined()) clipped = where(clipped > astype(high, wide), astype(high, wide), clipped);
  return low.defined() || high.defined() ? astype(clipped, input.dtype()) : clone(x);
}

}  // namespace sampan
