#include "ops/precision.h"

#include <cmath>

namespace sampan {
namespace {

double fold_all(const fn::Fold& f, const Tensor& y) {
  return item(y.size() == 1 ? y
                            : reduce("check", f, y, all_axes(y.ndim()), compute_dtype(y.dtype())))
      .real();
}

}  // namespace

void Widening::notice(const Tensor& x) {
  if (!x.defined() || !is_inexact(x.dtype()) || (has_axes_ && x.ndim() == 0)) return;
  if (x.ndim() > 0 && !std::exchange(has_axes_, true)) dtype_.reset();
  dtype_ = promote_types(dtype_.value_or(x.dtype()), x.dtype());
  takes_halves_ = sampan::takes_halves(x) && x.dtype() == dtype_;
}

void Widening::notice(const Operand& x) {
  if (x.is_tensor()) notice(x.tensor());
}

void Widening::notice(const Tensors& items) {
  for (const Tensor& x : items) notice(x);
}

Operand Widening::widen(const Operand& x) {
  return x.is_tensor() ? Operand(copies_.emplace_front(widen(x.tensor()))) : x;
}

Tensors Widening::widen(const Tensors& items) {
  Tensors wide;
  for (const Tensor& x : items) wide.push_back(widen(x));
  return wide;
}

Values Widening::widen(const Values& items) {
  Values wide = items;
  for (Value& item : wide) {
    if (const auto* x = item.as<Tensor>()) item = widen(*x);
    if (const auto* list = item.as<Values>()) item = widen(*list);
  }
  return wide;
}

Tensor Widening::narrow(const Tensor& y) const {
  return y.dtype() == DType::Float32 ? cast(y, dtype_.value_or(y.dtype())) : y;
}

Tensors Widening::narrow(const Tensors& items) const {
  Tensors rounded;
  for (const Tensor& y : items) rounded.push_back(narrow(y));
  return rounded;
}

Value Widening::narrow(const Value& y) const {
  if (const auto* x = y.as<Tensor>()) return narrow(*x);
  if (!y.as<Values>()) return y;
  Values rounded;
  for (const Value& item : *y.as<Values>()) rounded.push_back(narrow(item));
  return rounded;
}

Tensor power(const Tensor& x, double p) {
  if (p >= 1) return p == 1 ? x : pow(x, p);
  if (!tracks(x)) return p == 0.5 ? sqrt(x) : pow(x, p);
  const Tensor is_zero = x == 0, safe = where(is_zero, 1, x);
  return where(is_zero, p > 0 ? 0 : HUGE_VAL, p == 0.5 ? sqrt(safe) : pow(safe, p));
}

bool has_overflowed(const Tensor& y) {
  return !is_on_gpu(y) && !is_complex(y) && !std::isfinite(fold_all(fn::Add(), y));
}

Tensor norm_in_range(const Tensor& x, double p, const Axes& axes,
                     const std::function<Tensor(const Tensor&)>& norm) {
  if (x.size() == 0 || (0 < p && p <= 1)) return norm(x);
  // The powers of magnitudes from `least` to its inverse leave room for any sum of them.
  const double least =
      std::pow(real_dtype(x.dtype()) == DType::Float64 ? 1e-280 : 1e-24, 1 / std::abs(p));
  if (!is_on_gpu(x)) {
    Tensor y = norm(x);
    if (!has_overflowed(y) && fold_all(fn::Minimum(), y) >= least) return y;
  }
  const Tensor sizes = abs(detach(x));
  const Tensor leader = p > 0 ? max(sizes, axes, true) : min(sizes, axes, true);
  const Tensor is_extreme = ((leader < least) & (leader > 0)) | (leader > 1 / least);
  const Tensor scale = where(is_extreme & isfinite(leader), leader, 1);
  return norm(x / scale) * scale;
}

Tensor as_totals(std::string_view op, const Tensor& totals, DType dtype) {
  if (kind_of(dtype) == Kind::Integer && dtype != DType::Int32) return totals;
  if (dtype == DType::Int32) {
    expect_within(totals, INT32_MIN, INT32_MAX, [op = std::string(op)](Scalar total) {
      fail(op, "the result ", total.integer(), " does not fit int32; cast the input to int64");
    });
  }
  return astype(totals, dtype);
}

}  // namespace sampan
