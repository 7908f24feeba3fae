#include <cmath>
#include <map>

#include "backend/half.h"
#include "ops/op.h"

namespace sampan {
namespace {

/// `strong` keeps its dtype unless the weak side, which alone would take `weak`, is of a higher
/// kind.
DType adapt(DType strong, DType weak) {
  if (kind_of(weak) <= kind_of(strong)) return strong;
  return is_inexact(strong) ? promote_types(strong, DType::Complex64) : weak;
}

DType tensors_dtype(std::string_view op, const Tensor& x, const Tensor& y) {
  const DType a = x.dtype(), b = y.dtype();
  if (a == b) return a;
  if ((x.ndim() == 0) != (y.ndim() == 0)) return x.ndim() == 0 ? adapt(b, a) : adapt(a, b);
  // Paddle 2 casts the right side to the left's dtype. Sampan follows unless that drops fractions.
  if (call_dialect() == Dialect::Paddle2) return adapt(a, b);
  const DType common = promote_types(a, b);
  const bool mixes =
      x.ndim() == 0 || kind_of(common) == Kind::Complex || (is_inexact(a) && is_inexact(b));
  require<TypeError>(mixes || in_pytorch(), op, "tensors of ", a, " and ", b,
                     " do not mix; cast one of them with astype");
  return common;
}

/// `x` as `operands` gives it, beside `other` and for a result of `dtype`.
Tensor operand_for(const Operand& x, const Operand& other, DType dtype) {
  const bool adapts = other.is_tensor() &&
                      (!x.is_tensor() || (x.tensor().ndim() == 0 && other.tensor().ndim() > 0 &&
                                          x.tensor().dtype() != dtype));
  const Kind kind = kind_of(dtype);
  if (!adapts || kind == Kind::Bool || kind == Kind::Complex) return as_dtype(x, dtype);
  const DType wide = compute_dtype(dtype);
  const bool needs_float64 = !x.is_tensor() && is_out_of_range(x.number().real(), wide);
  return as_dtype(x, needs_float64 ? DType::Float64 : wide);
}

}  // namespace

DType result_dtype(std::string_view op, const Operand& x, const Operand& y) {
  if (x.is_tensor() && y.is_tensor()) return tensors_dtype(op, x.tensor(), y.tensor());
  if (x.is_tensor()) return adapt(x.tensor().dtype(), default_dtype(y.number().least_kind()));
  if (y.is_tensor()) return result_dtype(op, y, x);
  return default_dtype(std::max(x.number().kind(), y.number().kind()));
}

/// The dtype in which any number of operands meet. Tensors with axes decide. 0-D ones, and then
/// numbers, count only by a higher kind.
/// @op state internal
DType result_type(const Values& operands) {
  std::optional<DType> groups[3], found;
  for (const Value& operand : operands) {
    const auto* number = operand.as<Scalar>();
    const DType own = number != nullptr ? default_dtype(number->kind()) : operand.tensor().dtype();
    auto& group = groups[number != nullptr ? 2 : operand.tensor().ndim() == 0 ? 1 : 0];
    group = promote_types(group.value_or(own), own);
  }
  for (const auto& group : groups) {
    if (group) found = adapt(found.value_or(*group), *group);
  }
  require(found.has_value(), "result_type", "it needs at least one operand");
  return *found;
}

void check_fits(std::string_view op, Scalar number, DType dtype) {
  if (kind_of(dtype) != Kind::Integer || (dtype == DType::Int64 && number.is_whole())) return;
  const double span = std::ldexp(1, 8 * static_cast<int>(size_of(dtype)));
  const double lowest = dtype == DType::UInt8 ? 0 : -span / 2, whole = std::trunc(number.real());
  // A float below int32 or int64 gives their lowest value, which is what a mask of -inf means.
  const bool saturates = !number.is_whole() && dtype >= DType::Int32;
  require((lowest <= whole || saturates) && whole < lowest + span, op, "the number ", number.real(),
          " does not fit ", dtype);
}

bool is_out_of_range(double number, DType dtype) {
  if (kind_of(dtype) != Kind::Float || dtype == DType::Float64) return false;
  auto rounded = static_cast<float>(number);
  if (dtype == DType::Float16) rounded = static_cast<float>(Float16(rounded));
  if (dtype == DType::BFloat16) rounded = static_cast<float>(BFloat16(rounded));
  return (rounded == 0 || std::isinf(rounded)) && rounded != number;
}

Tensor constant(Scalar number, DType dtype) {
  if (as_gpu(default_backend()) == nullptr) return full({}, number, dtype);
  // On a GPU, making it takes as long as a small op does.
  constexpr size_t kMostKept = 256;
  thread_local std::map<std::array<int64_t, 6>, Tensor> kept;
  if (kept.size() == kMostKept) kept.clear();
  const auto [real, imaginary] = std::bit_cast<std::array<int64_t, 2>>(number.complex());
  Tensor& x = kept[{default_backend().device, static_cast<int64_t>(dtype), number.is_whole(),
                    number.integer(), real, imaginary}];
  if (!x.defined() || inplace_version(x) > 0) x = full({}, number, dtype);
  return detach(x);
}

Tensor as_dtype(const Operand& x, DType dtype) {
  if (x.is_tensor()) return astype(x.tensor(), dtype);
  check_fits("cast", x.number(), dtype);
  return constant(x.number(), dtype);
}

std::pair<Tensor, Tensor> promote(std::string_view op, const Operand& x, const Operand& y,
                                  Kind least) {
  const DType dtype = adapt(result_dtype(op, x, y), default_dtype(least));
  return {as_dtype(x, dtype), as_dtype(y, dtype)};
}

std::pair<Tensor, Tensor> operands(std::string_view op, const Operand& x, const Operand& y,
                                   Kind least) {
  const DType dtype = adapt(result_dtype(op, x, y), default_dtype(least));
  return {operand_for(x, y, dtype), operand_for(y, x, dtype)};
}

Tensor without_half(const Tensor& x) {
  return x.defined() && is_half(x.dtype()) ? cast(x, DType::Float32) : x;
}

Tensor inexact(const Tensor& x) { return is_inexact(x.dtype()) ? x : astype(x, default_dtype()); }

}  // namespace sampan
