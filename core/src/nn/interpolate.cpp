// Resizing, one axis at a time: each output is a weighted sum of the inputs near its source.
#include <cmath>

#include "nn/pool.h"

namespace sampan {
namespace {

constexpr std::string_view kOp = "interpolate";

struct Mode {
  std::string_view name;
  /// The number of spatial axes that it takes, or 0 for any.
  int64_t rank;
  /// How many inputs it weighs on each side of the source.
  int64_t radius;
};
constexpr Mode kModes[] = {{"NEAREST", 0, 0},  {"AREA", 0, 0},      {"LINEAR", 1, 1},
                           {"BILINEAR", 2, 1}, {"TRILINEAR", 3, 1}, {"BICUBIC", 2, 2}};

Format format_of(const Tensor& x, const std::string& data_format) {
  require(3 <= x.ndim() && x.ndim() <= 5, kOp, "x needs 3, 4 or 5 axes, got the shape ", x.shape());
  if (data_format.empty()) return {kOp, x, "NC"};
  const std::string name = upper_case(data_format);
  return {kOp, x, name == "NCW" ? "NCL" : name == "NWC" ? "NLC" : name, x.ndim() - 2};
}

struct Filter {
  int64_t radius;
  bool align_corners, aligns_starts, antialias;

  /// The weight of an input at this distance from the source: a triangle, or the cubic of Keys.
  Tensor weight(const Tensor& distance) const {
    const Tensor d = minimum(abs(distance), radius);
    if (radius == 1) return 1 - d;
    const double a = antialias ? -0.5 : -0.75;
    return where(d <= 1, ((a + 2) * d - (a + 3)) * d * d + 1, (((d - 5) * d + 8) * d - 4) * a);
  }

  /// `step` is the distance in inputs between neighbouring outputs.
  Tensor resize(const Tensor& x, int64_t axis, int64_t size, double step) const {
    const int64_t length = x.shape(axis);
    const auto pick = [&](const Tensor& at) {
      return index_select(x, clip(cast(at, DType::Int64), 0, length - 1), axis);
    };
    // Paddle finds the nearest in float32, whose rounding decides some of the choices.
    if (radius == 0) return pick(arange(size, {}, 1, DType::Float32) * step);

    const Tensor outputs = arange(size, {}, 1, x.dtype());
    const bool from_starts = !antialias && (align_corners || aligns_starts);
    const Tensor source = from_starts ? outputs * step : (outputs + 0.5) * step - 0.5;
    // Against aliasing, the filter grows to cover all the inputs between two outputs.
    const double widening = antialias ? std::max(step, 1.0) : 1;
    const auto reach = static_cast<int64_t>(std::ceil(static_cast<double>(radius) * widening));
    const Tensor taps = floor(source) + unsqueeze(arange(1 - reach, reach + 1, 1, x.dtype()), 1);
    Tensor weights = weight((taps - source) / widening);
    if (antialias) {
      weights = where((taps >= 0) & (taps < length), weights, 0);
      weights = weights / sum(weights, 0);
    }
    Tensor total;
    for (int64_t tap = 0; tap < 2 * reach; ++tap) {
      const Tensor term =
          pick(index(taps, {tap})) * along_axis(index(weights, {tap}), axis, x.ndim());
      total = total.defined() ? total + term : term;
    }
    return total;
  }
};

Shape output_sizes(const Shape& lengths, const std::vector<double>& given, bool is_scale) {
  const char* name = is_scale ? "scale_factor" : "size";
  require(given.size() == 1 || given.size() == lengths.size(), kOp, name,
          " needs one number for each of ", lengths.size(), " axes, got ", given.size());
  Shape sizes;
  for (size_t axis = 0; axis < lengths.size(); ++axis) {
    const double number = given[axis % given.size()];
    const double size = is_scale ? number * static_cast<double>(lengths[axis]) : number;
    require(1 <= size && size < 0x1p31, kOp, name, " must leave from 1 to 2^31 - 1 elements, got ",
            number, " for an axis of size ", lengths[axis]);
    sizes.push_back(static_cast<int64_t>(size));
  }
  return sizes;
}

}  // namespace

/// Resizes the spatial axes to `size`, or by `scale_factor`. The `mode` is "nearest", "area",
/// "linear", "bilinear", "trilinear" or "bicubic". Input and output share their outer edges, or
/// with `align_corners` the centres of their corner elements, or with `align_mode` 1 of their
/// first.
/// @layer Upsample(size, scale_factor, mode, align_corners, align_mode, data_format,
///   recompute_scale_factor)
/// @op in=nn.functional alias=upsample
Tensor interpolate(const Tensor& x, const std::vector<double>& size /* = {} */,
                   const std::vector<double>& scale_factor /* = {} */,
                   const std::string& mode /* = "nearest" */, bool align_corners /* = false */,
                   int64_t align_mode /* = 0 */, const std::string& data_format /* = {} */,
                   bool recompute_scale_factor /* = {} */, bool antialias /* = false */) {
  const Format format = format_of(x, data_format);
  const int64_t rank = x.ndim() - 2;
  const Mode* how = std::ranges::find(kModes, upper_case(mode), &Mode::name);
  require(how != std::end(kModes), kOp,
          "mode must be nearest, area, linear, bilinear, trilinear or bicubic, got ", mode);
  require(how->rank == 0 || how->rank == rank, kOp, mode, " needs x with ", how->rank + 2,
          " axes, got the shape ", x.shape());
  require(size.empty() != scale_factor.empty(), kOp, "give one of size and scale_factor");
  require(size.empty() || !recompute_scale_factor, kOp,
          "recompute_scale_factor cannot go with size");
  require(align_mode == 0 || align_mode == 1, kOp, "align_mode must be 0 or 1, got ", align_mode);
  require(!align_corners || how->radius > 0, kOp, "align_corners cannot go with ", mode);
  require(!antialias || how->rank == 2, kOp, "antialias needs bilinear or bicubic, got ", mode);

  Tensor y = format.channels_first(x);
  const Shape lengths = per_axis(kOp, "the size of x", spatial_shape(y), rank);
  const Shape sizes = output_sizes(lengths, size.empty() ? scale_factor : size, size.empty());
  if (sizes == lengths) return clone(x);
  if (how->name == "AREA") {
    const Values counts(sizes.begin(), sizes.end());
    return Pool(kOp, rank, x, format.name(rank), counts).mean();
  }

  if (how->radius > 0) y = kernel_input(kOp, x.dtype() == DType::UInt8 ? inexact(y) : y);
  const Filter filter{how->radius, align_corners, align_mode == 1 && how->radius == 1, antialias};
  for (int64_t axis = rank; axis-- > 0;) {
    const auto from = static_cast<double>(lengths[axis]), to = static_cast<double>(sizes[axis]);
    double step = from / to;
    if (size.empty() && !recompute_scale_factor)
      step = 1 / scale_factor[axis % scale_factor.size()];
    if (align_corners) step = (from - 1) / std::max(to - 1, 1.0);
    if (step != 1 || from != to) y = filter.resize(y, axis + 2, sizes[axis], step);
  }
  // The margin keeps a flat region at its level, whichever way the weights were rounded.
  if (how->radius > 0 && x.dtype() == DType::UInt8) y = clip(y + 1e-4, 0, 255);
  return astype(format.restored(y), x.dtype());
}

}  // namespace sampan
