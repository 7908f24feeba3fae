#include "ops/random.h"

namespace sampan {
namespace {

/// One draw decides for all the elements that differ only along axes other than `axes`.
Shape mask_shape(const Tensor& x, const Axes& axes) {
  if (axes.empty()) return x.shape();
  Shape shape(x.ndim(), 1);
  for (const int64_t axis : axes) {
    require(0 <= axis && axis < x.ndim(), "dropout", "each axis must be from 0 to ", x.ndim() - 1,
            ", got ", axes);
    shape[axis] = x.shape(axis);
  }
  return shape;
}

}  // namespace

/// In training, zeroes each element with the probability `p`, or each slice along `axis`. The mean
/// is kept by the `mode` "upscale_in_train", or matched later by "downscale_in_infer".
/// @op in=nn.functional
Tensor dropout(const Tensor& x, double p /* = 0.5 */, const Axes& axis /* = {} */,
               bool training /* = true */, bool inplace /* = false */,
               const std::string& mode /* = "upscale_in_train" */) {
  check_float("dropout", x);
  require(0 <= p && p <= 1, "dropout", "p must be from 0 to 1, got ", p);
  const bool upscale = mode == "upscale_in_train";
  require(upscale || mode == "downscale_in_infer", "dropout",
          "mode must be upscale_in_train or downscale_in_infer, got ", mode);
  const Shape shape = mask_shape(x, axis);
  if (p == 0 || (upscale && !training)) return x;

  // Paddle's kernel for single elements holds p in float32.
  const double kept = axis.empty() ? 1 - static_cast<float>(p) : 1 - p;
  Tensor out;
  if (!training) {
    out = x * kept;
  } else if (kept == 0) {
    out = where(full({}, false, DType::Bool), x, 0);
  } else {
    const Tensor units =
        sample("dropout", draw::Uniform{0, 1}, shape, DType::Float32, backend_of(x));
    out = where(units < p, 0, !upscale ? x : axis.empty() ? x / kept : x * (1 / kept));
  }
  if (!inplace) return out;
  overwrite("dropout", x, out);
  return x;
}

}  // namespace sampan
