#include <limits>

#include "nn/spatial.h"

namespace sampan {
namespace {

/// The amounts before and after each axis of `x` in turn, from any of Paddle's three orders.
Ints amounts_by_axis(const Tensor& x, const Ints& pad, bool is_constant,
                     const std::string& data_format, bool from_left) {
  const int64_t pairs = std::ssize(pad) / 2, rank = x.ndim();
  require(pad.size() % 2 == 0 && pairs <= rank, "pad",
          "pad needs a pair of amounts for at most each of ", rank, " axes, got ", pad);
  int64_t last = rank - 1;
  if (pairs == rank - 2 && 1 <= pairs && pairs <= 3) {
    if (!data_format.empty() && Format("pad", x, upper_case(data_format), pairs).channels_last)
      --last;
  } else if (!is_constant) {
    require<AssertionError>(3 <= rank && rank <= 5, "pad",
                            "only the mode constant takes other than 3, 4 or 5 axes, got ",
                            x.shape());
    fail("pad", "this mode needs a pair of amounts for each of ", rank - 2, " spatial axes, got ",
         pad);
  } else if (pairs == rank && from_left) {
    return pad;
  }
  Ints amounts(2 * rank);
  for (int64_t i = 0; i < pairs; ++i)
    std::copy_n(pad.begin() + 2 * i, 2, amounts.begin() + 2 * (last - i));
  return amounts;
}

Tensor pad_with_constant(Tensor x, const Ints& amounts, const Shape& shape, Scalar value) {
  const Tensor out = filled("pad", shape, x, value);
  Tensor inside = out;
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    const int64_t before = amounts[2 * axis], cut = std::max<int64_t>(-before, 0);
    const int64_t kept = std::min(x.shape(axis), shape[axis] - before) - cut;
    if (kept < 0) return out;
    x = narrow(x, axis, cut, kept);
    inside = narrow(inside, axis, before + cut, kept);
  }
  overwrite("pad", inside, x);
  return out;
}

Tensor pad_with_copies(Tensor x, const Ints& amounts, const Shape& shape, const std::string& mode) {
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    const int64_t before = amounts[2 * axis], after = amounts[2 * axis + 1], n = x.shape(axis);
    if (before == 0 && after == 0) continue;
    require(n > (mode == "reflect" ? std::max(before, after) : 0), "pad", "an axis of size ", n,
            " is too short for the amounts ", before, " and ", after, " in the mode ", mode);
    const Tensor at = arange(shape[axis]) - before;
    const Tensor source = mode == "reflect"    ? (n - 1) - abs((n - 1) - abs(at))
                          : mode == "circular" ? at % n
                                               : clip(at, 0, n - 1);
    const auto copies = [&](int64_t first, int64_t count) {
      return index_select(x, narrow(source, 0, first, count), axis);
    };
    x = before < 0 || after < 0 ? copies(0, shape[axis])
                                : concat({copies(0, before), x, copies(before + n, after)}, axis);
  }
  return x;
}

}  // namespace

/// Extends axes of `x`, or shortens them by negative amounts. `pad` holds a pair for each spatial
/// axis, from the last one back. The `mode` is "reflect", "replicate", "circular" or "constant",
/// which also takes pairs for any number of last axes, or for all axes from the first one on.
/// @op in=nn.functional flow=move,x,value
Tensor pad(const Tensor& x, const Ints& pad, const std::string& mode /* = "constant" */,
           Scalar value /* = 0.0 */, const std::string& data_format /* = {} */,
           bool pad_from_left_axis /* = true */) {
  const bool is_constant = mode == "constant";
  require<AssertionError>(
      is_constant || mode == "reflect" || mode == "replicate" || mode == "circular", "pad",
      "mode must be constant, reflect, replicate or circular, got ", mode);
  per_axis("pad", "each amount", pad, std::ssize(pad), std::numeric_limits<int32_t>::min());
  if (pad.empty()) return clone(x);
  const Ints amounts = amounts_by_axis(x, pad, is_constant, data_format, pad_from_left_axis);
  if (amounts == Ints(amounts.size())) return clone(x);
  Shape shape = x.shape();
  for (size_t i = 0; i < amounts.size(); ++i) shape[i / 2] += amounts[i];
  require(std::ranges::min(shape) >= 0, "pad", "the amounts ", pad, " cut more than the shape ",
          x.shape(), " has");
  return is_constant ? pad_with_constant(x, amounts, shape, value)
                     : pad_with_copies(x, amounts, shape, mode);
}

/// Images with zeros around them. `padding` is [left, right, top, bottom].
/// @layer ZeroPad2D wrapped
/// @op in=nn.functional
Tensor zeropad2d(const Tensor& x, const Ints& padding,
                 const std::string& data_format /* = "NCHW" */) {
  return pad(x, padding, "constant", 0, data_format);
}

}  // namespace sampan
