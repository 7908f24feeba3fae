// Resampling. Resize works on one axis at a time, as a weighted sum of a few selections from it.
#include <cmath>

#include "backend/cpu/cpu.h"
#include "model/operator.h"
#include "places/places.h"

namespace sampan::model {
namespace {

struct Resampling {
  explicit Resampling(Step& s)
      : mode(s.text("mode")),
        mapping(s.text("coordinate_transformation_mode")),
        rounding(s.text("nearest_mode")),
        cubic(s.real("cubic_coeff_a")),
        antialiases(s.flag("antialias")),
        excludes_outside(s.flag("exclude_outside")) {}

  /// Where position `i` lies on an axis of `length` that becomes `size`. `exact` is that size
  /// before it was rounded.
  double source(double i, double length, double size, double exact) const {
    if (mapping == "asymmetric") return i * length / exact;
    if (mapping == "align_corners") return size == 1 ? 0 : i * (length - 1) / (size - 1);
    if (mapping == "pytorch_half_pixel" && size == 1) return 0;
    const double offset = mapping == "half_pixel_symmetric" ? length / 2 * (1 - size / exact) : 0;
    return offset + (i + 0.5) * length / exact - (mapping == "tf_half_pixel_for_nn" ? 0 : 0.5);
  }

  double nearest(double at) const {
    if (rounding == "floor") return std::floor(at);
    if (rounding == "ceil") return std::ceil(at);
    return rounding == "round_prefer_ceil" ? std::floor(at + 0.5) : std::ceil(at - 0.5);
  }

  double weight(double distance) const {
    const double d = std::abs(distance);
    if (mode == "linear") return std::max(1 - d, 0.0);
    if (d <= 1) return ((cubic + 2) * d - (cubic + 3)) * d * d + 1;
    return d < 2 ? cubic * (((d - 5) * d + 8) * d - 4) : 0;
  }

  Tensor along(const Tensor& x, int64_t axis, int64_t size, double exact) const {
    const auto length = static_cast<double>(x.shape(axis));
    const bool picks = mode == "nearest";
    const double stretch = antialiases ? std::max(length / exact, 1.0) : 1;
    const double reach = std::ceil((mode == "linear" ? 1 : 2) * stretch);
    const int64_t taps = picks ? 1 : 2 * static_cast<int64_t>(reach);
    // As tensors, so that sizes from a damaged file end in a MemoryError.
    const Tensor positions = allocate("Resize", {taps, size}, DType::Int64, cpu_backend()),
                 weights = allocate("Resize", {taps, size}, DType::Float64, cpu_backend());
    auto* position = reinterpret_cast<int64_t*>(view_of(positions).data);
    auto* share = reinterpret_cast<double*>(view_of(weights).data);
    for (int64_t i = 0; i < size; ++i) {
      const double at = source(static_cast<double>(i), length, static_cast<double>(size), exact);
      const double first = picks ? nearest(at) : std::floor(at) - reach + 1;
      for (int64_t tap = 0; tap < taps; ++tap) {
        const double from = first + static_cast<double>(tap),
                     inside = std::clamp(from, 0.0, length - 1);
        position[tap * size + i] = static_cast<int64_t>(inside);
        share[tap * size + i] =
            excludes_outside && from != inside ? 0 : weight((from - at) / stretch);
      }
    }
    const Tensors selections = unbind(brought(positions, backend_of(x)));
    if (picks) return index_select(x, selections[0], axis);
    const Tensor raw = brought(weights, backend_of(x));
    const Tensors shares = unbind(astype(raw / sum(raw, 0), x.dtype()));
    Tensor y;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const Tensor term =
          index_select(x, selections[tap], axis) * along_axis(shares[tap], axis, x.ndim());
      y = tap == 0 ? term : y + term;
    }
    return y;
  }

  const std::string &mode, &mapping, &rounding;
  double cubic;
  bool antialiases, excludes_outside;
};

Tensor resized(Step& s) {
  const Resampling resampling(s);
  const int64_t rank = s[0].ndim();
  const Axes axes = s.find("axes") ? resolve_axes(s.node.op, s.ints("axes"), rank) : all_axes(rank);
  const std::string& policy = s.text("keep_aspect_ratio_policy");
  const bool has_sizes = s.has(3) && s[3].size() > 0,
             keeps_aspect = has_sizes && policy != "stretch";
  const Floats given = has_sizes || s.has(2) ? s[has_sizes ? 3 : 2].to_vector<double>() : Floats();
  s.expect(given.size() == axes.size() && !axes.empty() && rank > 0,
           "a scale or a size for each axis");
  const auto length = [&](size_t i) { return static_cast<double>(s[0].shape(axes[i])); };

  double common = given[0] / length(0);
  for (size_t i = 1; i < axes.size(); ++i) {
    const double scale = given[i] / length(i);
    if ((scale < common) == (policy == "not_larger")) common = scale;
  }
  const DType dtype = s[0].dtype();
  Tensor y = resampling.mode == "nearest" || is_inexact(dtype) ? without_half(s[0])
                                                               : astype(s[0], DType::Float32);
  for (size_t i = 0; i < axes.size(); ++i) {
    const double exact = keeps_aspect ? common * length(i)
                         : has_sizes  ? given[i]
                                      : given[i] * length(i);
    // A scale is a float32, and so is its product: 10 times 0.7 is then 7.
    const double size = keeps_aspect ? std::floor(exact + 0.5)
                        : has_sizes  ? exact
                                     : std::floor(static_cast<float>(exact));
    if (exact == length(i)) continue;
    s.expect(1 <= size && size <= INT32_MAX && length(i) > 0, "sizes from 1 that fit 32 bits");
    y = resampling.along(y, axes[i], static_cast<int64_t>(size), exact);
  }
  if (y.dtype() != dtype && !is_inexact(dtype)) {
    y = round(y);
    if (size_of(dtype) == 1) y = dtype == DType::UInt8 ? clip(y, 0, 255) : clip(y, -128, 127);
  }
  return astype(y, dtype);
}

Tensor sampled(Step& s) {
  return grid_sample(s[0], s[1], s.text("mode") == "nearest" ? "nearest" : "bilinear",
                     s.text("padding_mode"), s.flag("align_corners"));
}

constexpr Operator kResize[] = {
    {"GridSample", "xx",
     "align_corners:i=0 mode:s=linear|bilinear|nearest padding_mode:s=zeros|border|reflection",
     sampled},
    // The region and `extrapolation_value` concern only the mapping "tf_crop_and_resize".
    {"Resize", "x|kkk",
     "antialias:i=0 axes:I? coordinate_transformation_mode:s=half_pixel|half_pixel_symmetric|"
     "pytorch_half_pixel|align_corners|asymmetric|tf_half_pixel_for_nn cubic_coeff_a:f=-0.75 "
     "exclude_outside:i=0 extrapolation_value:f~ mode:s=nearest|linear|cubic "
     "keep_aspect_ratio_policy:s=stretch|not_larger|not_smaller "
     "nearest_mode:s=round_prefer_floor|round_prefer_ceil|floor|ceil",
     resized, 1, 11},
};

}  // namespace

Operators resize_operators() { return kResize; }

}  // namespace sampan::model
