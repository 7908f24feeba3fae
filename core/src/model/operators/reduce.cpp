#include <cmath>

#include "model/operator.h"

namespace sampan::model {
namespace {

using Fold = Tensor (*)(const Tensor& x, const Axes& axes, bool keepdim);

/// Folds `x`, which is the first input or a function of it, and gives the input's dtype.
Tensor folded(Step& s, const Tensor& x, Fold fold) {
  const Ints axes = s.ints("axes", 1);
  const bool keeps = s.flag("keepdims"), is_noop = s.flag("noop_with_empty_axes") && axes.empty();
  return astype(is_noop ? x : fold(x, axes, keeps), s[0].dtype());
}

Tensor total(const Tensor& x, const Axes& axes, bool keepdim) { return sum(x, axes, {}, keepdim); }

Tensor average(const Tensor& x, const Axes& axes, bool keepdim) {
  return mean(is_integer(x) ? astype(x, DType::Float64) : x, axes, keepdim);
}

Tensor product(const Tensor& x, const Axes& axes, bool keepdim) { return prod(x, axes, keepdim); }

Tensor length_of(const Tensor& x, const Axes& axes, bool keepdim) {
  return vector_norm(is_integer(x) ? astype(x, DType::Float64) : x, 2, axes, keepdim);
}

/// Of no elements, the largest is the lowest value of the dtype, and the smallest the highest.
Tensor extreme_of_none(const Tensor& x, const Axes& axes, bool keepdim, bool is_largest) {
  const DType dtype = x.dtype();
  Scalar value = is_largest ? -HUGE_VAL : HUGE_VAL;
  if (!is_inexact(dtype)) {
    const int64_t highest = dtype == DType::UInt8 ? 255 : INT64_MAX >> (64 - 8 * size_of(dtype));
    value = !is_largest ? highest : dtype == DType::UInt8 ? 0 : -highest - 1;
  }
  return full(total(x, axes, keepdim).shape(), value, dtype);
}

Tensor largest(const Tensor& x, const Axes& axes, bool keepdim) {
  if (x.dtype() == DType::Bool) return any(x, axes, keepdim);
  return x.size() > 0 ? max(x, axes, keepdim) : extreme_of_none(x, axes, keepdim, true);
}

Tensor smallest(const Tensor& x, const Axes& axes, bool keepdim) {
  if (x.dtype() == DType::Bool) return all(x, axes, keepdim);
  return x.size() > 0 ? min(x, axes, keepdim) : extreme_of_none(x, axes, keepdim, false);
}

Tensor soft_largest(const Tensor& x, const Axes& axes, bool keepdim) {
  return x.size() > 0 ? logsumexp(x, axes, keepdim) : extreme_of_none(x, axes, keepdim, true);
}

Tensor position_of(Step& s, decltype(argmax) find) {
  const int64_t axis = s.axis();
  const bool keeps = s.flag("keepdims");
  if (!s.flag("select_last_index")) return find(s[0], axis, keeps, DType::Int64);
  return s[0].shape(axis) - 1 - find(flip(s[0], axis), axis, keeps, DType::Int64);
}

Tensor running(Step& s, decltype(cumsum) scan_op, int identity) {
  const int64_t axis = resolve_axis(s.node.op, item(s[1]).integer(), s[0].ndim());
  const bool reverses = s.flag("reverse");
  Tensor x = reverses ? flip(s[0], axis) : s[0];
  if (s.flag("exclusive") && x.size() > 0) {
    x = concat({full_like(narrow(x, axis, 0, 1), identity), narrow(x, axis, 0, x.shape(axis) - 1)},
               axis);
  }
  const Tensor y = astype(scan_op(x, axis, {}), x.dtype());
  return reverses ? flip(y, axis) : y;
}

/// Before opset 13, all the axes from `axis` on count as one.
Tensor along_lanes(Step& s, const Tensor& x, Tensor (*op)(const Tensor&, int64_t axis)) {
  const int64_t axis = s.integer("axis", s.opset < 13 ? 1 : -1);
  if (s.opset >= 13) return op(x, axis);
  return reshape_exactly(op(flatten(x, axis), -1), x.shape());
}

Tensor hardmax(const Tensor& x, int64_t axis) {
  axis = resolve_axis("Hardmax", axis, x.ndim());
  const Tensor positions = along_axis(arange(x.shape(axis)), axis, std::max<int64_t>(x.ndim(), 1));
  return astype(argmax(x, axis, true) == positions, x.dtype());
}

constexpr char kFolds[] = "axes:I? keepdims:i=1 noop_with_empty_axes:i=0";
constexpr char kFinds[] = "axis:i=0 keepdims:i=1 select_last_index:i=0";
constexpr char kRuns[] = "exclusive:i=0 reverse:i=0";

constexpr Operator kReduce[] = {
    {"ArgMax", "k", kFinds, [](Step& s) { return position_of(s, argmax); }},
    {"ArgMin", "k", kFinds, [](Step& s) { return position_of(s, argmin); }},
    {"CumProd", "xk", kRuns, [](Step& s) { return running(s, cumprod, 1); }},
    {"CumSum", "xk", kRuns, [](Step& s) { return running(s, cumsum, 0); }},
    {"Hardmax", "k", "axis:i?", [](Step& s) { return along_lanes(s, s[0], hardmax); }},
    {"LogSoftmax", "x", "axis:i?", [](Step& s) { return along_lanes(s, s[0], log_probabilities); }},
    {"ReduceL1", "x|k", kFolds, [](Step& s) { return folded(s, abs(s[0]), total); }},
    {"ReduceL2", "x|k", kFolds, [](Step& s) { return folded(s, abs(s[0]), length_of); }},
    {"ReduceLogSum", "x|k", kFolds,
     [](Step& s) { return astype(log(folded(s, s[0], total)), s[0].dtype()); }},
    {"ReduceLogSumExp", "x|k", kFolds, [](Step& s) { return folded(s, s[0], soft_largest); }},
    {"ReduceMax", "x|k", kFolds, [](Step& s) { return folded(s, s[0], largest); }},
    {"ReduceMean", "x|k", kFolds, [](Step& s) { return folded(s, s[0], average); }},
    {"ReduceMin", "x|k", kFolds, [](Step& s) { return folded(s, s[0], smallest); }},
    {"ReduceProd", "x|k", kFolds, [](Step& s) { return folded(s, s[0], product); }},
    {"ReduceSum", "x|k", kFolds, [](Step& s) { return folded(s, s[0], total); }},
    {"ReduceSumSquare", "x|k", kFolds, [](Step& s) { return folded(s, square(s[0]), total); }},
    {"Softmax", "x", "axis:i?", [](Step& s) { return probabilities(s, s[0]); }},
};

}  // namespace

Tensor probabilities(Step& s, const Tensor& x) {
  return along_lanes(s, x, [](const Tensor& lanes, int64_t axis) { return softmax(lanes, axis); });
}

Tensor log_probabilities(const Tensor& x, int64_t axis) {
  if (x.size() == 0) return x;
  const Tensor wide = without_half(x);
  const Tensor shifted = wide - take_along_axis(wide, argmax(wide, axis, true), axis, false);
  const Tensor others = sum(where(hardmax(wide, axis) == 0, exp(shifted), 0), axis, {}, true);
  return astype(shifted - log1p(others), x.dtype());
}

Operators reduce_operators() { return kReduce; }

}  // namespace sampan::model
