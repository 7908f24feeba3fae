#include "nn/gate.h"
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

/// Drops whole channels of an `x` whose axes are named by `first` or by `last`.
Tensor drop_channels(std::string_view op, const Tensor& x, double p, bool training,
                     const std::string& data_format, std::string_view first,
                     std::string_view last) {
  require(x.ndim() == std::ssize(first), op, "x must have ", first.size(), " axes, got the shape ",
          x.shape());
  require(data_format == first || data_format == last, op, "data_format must be ", first, " or ",
          last, ", got ", data_format);
  return dropout(x, p, {0, data_format == first ? 1 : x.ndim() - 1}, training);
}

/// In float32, a number below `p` for each element that is to be dropped.
Tensor draws_to_drop(std::string_view op, const Shape& shape, double p, const Tensor& like) {
  if (GpuBackend* gpu = as_gpu(backend_of(like))) {
    Tensor units = allocate(op, shape, DType::Float32, *gpu);
    if (gpu->draw_for_dropout(view_of(units))) return units;
  }
  const DType dtype = in_pytorch() ? DType::Float64 : DType::Float32;
  const Tensor units = sample(op, draw::Uniform{0, 1}, shape, dtype, backend_of(like));
  return in_pytorch() ? astype(units < 1 - p, DType::Float32) : units;
}

/// x / divisor where `signal` is positive, and zero elsewhere. It is its own gradient.
Tensor divided_where(const Tensor& x, const Tensor& signal, double divisor) {
  const auto rule = [=](auto& g, auto& signal) {
    return divided_where(rounded_like(g, signal), signal, divisor);
  };
  return record("dropout", map("dropout", fn::DivideIfPositive{divisor}, x, signal))
      .keeping_halves(takes_halves(x))
      .wrt(x, rule, signal);
}

/// PyTorch multiplies by a mask, as Paddle does along axes, so a dropped negative prints as -0.
Tensor masked(const Tensor& x, const Tensor& is_dropped, double scale) {
  const Tensor wide = without_half(x),
               factors = where(is_dropped, 0, constant(scale, wide.dtype()));
  return narrowed(
      record("dropout", map("dropout", fn::SignedGate(), wide, factors)).wrt(wide, gated, factors),
      x);
}

Tensor drop_to_saturation(std::string_view op, const Tensor& x, double p, bool training,
                          const Axes& axes) {
  constexpr double kSeluFloor = -1.7580993408473766;
  check_float(op, x);
  require(0 <= p && p <= 1, op, "p must be from 0 to 1, got ", p);
  if (!training) return x;
  if (p == 1) return dropout(x, 1);
  const Tensor units = draws_to_drop(op, mask_shape(x, axes), p, x);
  const double gain = 1 / std::sqrt((1 - p) * (1 + p * kSeluFloor * kSeluFloor));
  return (where(units < p, kSeluFloor, x) - p * kSeluFloor) * gain;
}

}  // namespace

Tensor dropout_factors(const Shape& shape, double p, const Tensor& like) {
  const Tensor units = draws_to_drop("dropout", shape, p, like);
  // Paddle's kernel for single elements holds p in float32.
  const double scale = 1 / static_cast<double>(1 - static_cast<float>(p));
  backend_of(like).map(fn::Keep{p, scale}, view_of(units), view_of(units));
  return units;
}

/// In training, zeroes each element with the probability `p`, or each slice along `axis`. The mean
/// is kept by the `mode` "upscale_in_train", or matched later by "downscale_in_infer".
/// @layer Dropout(p, inplace, axis, mode) positional=p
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
  const double kept = axis.empty() && !in_pytorch() ? 1 - static_cast<float>(p) : 1 - p;
  Tensor out;
  if (!training) {
    out = x * kept;
  } else if (kept == 0) {
    out = where(full({}, false, DType::Bool), x, 0);
  } else if (axis.empty() && upscale && (x.dtype() == DType::Float32 || takes_halves(x))) {
    out = divided_where(x, astype(dropout_factors(shape, p, x), x.dtype()), kept);
  } else {
    const Tensor units = draws_to_drop("dropout", shape, p, x);
    out = axis.empty() && !in_pytorch() ? where(units < p, 0, upscale ? x / kept : x)
                                        : masked(x, units < p, upscale ? 1 / kept : 1);
  }
  if (!inplace) return out;
  overwrite("dropout", x, out);
  return x;
}

/// `dropout` of whole channels of sequences. As in Paddle, all the items of a batch lose the same.
/// @op in=nn.functional
Tensor dropout1d(const Tensor& input, double p /* = 0.5 */, bool training /* = true */,
                 bool inplace /* = false */) {
  require<RuntimeError>(input.ndim() == 2 || input.ndim() == 3, "dropout1d",
                        "the input must have 2 or 3 axes, got the shape ", input.shape());
  return dropout(input, p, input.ndim() - 2, training, inplace);
}

/// `dropout` of whole channels of images.
/// @layer Dropout2D positional=p
/// @op in=nn.functional
Tensor dropout2d(const Tensor& x, double p /* = 0.5 */, bool training /* = true */,
                 const std::string& data_format /* = "NCHW" */) {
  return drop_channels("dropout2d", x, p, training, data_format, "NCHW", "NHWC");
}

/// `dropout` of whole channels of volumes.
/// @layer Dropout3D positional=p
/// @op in=nn.functional
Tensor dropout3d(const Tensor& x, double p /* = 0.5 */, bool training /* = true */,
                 const std::string& data_format /* = "NCDHW" */) {
  return drop_channels("dropout3d", x, p, training, data_format, "NCDHW", "NDHWC");
}

/// The `dropout` for `selu`: it drops to that function's lowest value, and then restores a mean of
/// 0 and a variance of 1.
/// @layer AlphaDropout positional=p
/// @op widens in=nn.functional
Tensor alpha_dropout(const Tensor& x, double p /* = 0.5 */, bool training /* = true */) {
  return drop_to_saturation("alpha_dropout", x, p, training, {});
}

/// `alpha_dropout` of whole channels, which lie along axis 1.
/// @layer FeatureAlphaDropout positional=p
/// @op widens in=nn.functional
Tensor feature_alpha_dropout(const Tensor& x, double p /* = 0.5 */, bool training /* = true */) {
  require(x.ndim() >= 2, "feature_alpha_dropout", "x must have at least 2 axes, got the shape ",
          x.shape());
  return drop_to_saturation("feature_alpha_dropout", x, p, training, {0, 1});
}

}  // namespace sampan
