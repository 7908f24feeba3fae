// Pooling over regions of interest. Each op states which pixels a bin reads along one axis, and
// with what weights. The image becomes a table with a row of channels for each pixel.
#include <cmath>

#include "sampan/grad_mode.h"
#include "vision/boxes.h"

namespace sampan {
namespace {

/// One bin of a box, along one axis.
struct RoiBin {
  /// The sides of the box, as given.
  double from, to;
  int64_t number, bins, length;
};

/// Pixels along an axis, or rows of the table, each with its weight.
struct RoiTaps {
  void add(int64_t position, double weight) {
    positions.push_back(position);
    weights.push_back(weight);
  }

  Ints positions;
  std::vector<double> weights;
};

/// Rounds as arithmetic in `dtype` does. That decides on which side of a pixel a bin ends.
struct RoiRounding {
  double operator()(double x) const { return dtype == DType::Float64 ? x : static_cast<float>(x); }

  DType dtype;
};

/// The pixels from `start` up to `end` that lie in the image, weighted for a mean.
RoiTaps whole_pixels(double start, double end, int64_t length) {
  const auto inside = [&](double at) {
    return at > 0 ? static_cast<int64_t>(std::min<double>(at, length)) : 0;
  };
  const int64_t first = inside(start), last = inside(end);
  RoiTaps taps;
  for (int64_t at = first; at < last; ++at) taps.add(at, 1.0 / (last - first));
  return taps;
}

class Regions {
 public:
  using Rule = std::function<RoiTaps(const RoiBin&)>;

  /// If `is_position_sensitive`, each bin has channels of its own.
  Regions(std::string_view op, const Tensor& x, const Tensor& boxes, const Tensor& boxes_num,
          const Ints& output_size, double scale, bool is_position_sensitive, Rule rule)
      : rule_(std::move(rule)),
        dtype_(x.dtype()),
        size_(image_size(op, "x", x)),
        bins_(per_axis(op, "output_size", output_size, 2)),
        planes_(is_position_sensitive ? count(bins_) : 1) {
    require(count(bins_) <= 1 << 24, op, "output_size is too large, got ", bins_);
    require(x.shape(1) > 0 && x.shape(1) % planes_ == 0, op,
            "the channels of x must be a positive multiple of ", planes_, ", got ", x.shape(1));
    require(std::isfinite(scale) && scale > 0, op, "spatial_scale must be positive, got ", scale);
    check_axes(op, "boxes", boxes, {-1, 4});
    check_axes(op, "boxes_num", boxes_num, {x.shape(0)});
    images_ = image_of_each(op, "boxes_num", boxes_num, boxes.shape(0));
    corners_ = boxes.to_vector<double>();
    for (const double corner : corners_)
      require(std::isfinite(corner), op, "boxes must be finite, got ", corner);
    const int64_t channels = x.shape(1) / planes_;
    const Tensor split =
        reshape_exactly(kernel_input(op, x), {x.shape(0), channels, planes_ * count(size_)});
    const Tensor rows = flatten(swapaxes(split, 1, 2), 0, 1);
    table_ = concat({rows, zeros({1, channels}, rows.dtype())});
  }

  Tensor weighted_sums() const {
    // Boxes go in groups, to bound the memory. Each group's gradient is as large as the table.
    const int64_t channels = table_.shape(1), budget = std::max<int64_t>(table_.size(), 1 << 20);
    Tensors groups;
    int64_t box = 0;
    do {
      RoiTaps taps;
      Ints owners;
      int64_t bin = 0;
      for (; box < std::ssize(images_) && std::ssize(owners) * channels < budget; ++box) {
        for (const RoiTaps& own : taps_of(box)) {
          for (size_t i = 0; i < own.positions.size(); ++i)
            taps.add(own.positions[i], own.weights[i]);
          owners.resize(taps.positions.size(), bin++);
        }
      }
      const Tensor terms = index_select(table_, Tensor::from(taps.positions)) *
                           tensor_of(taps.weights, {std::ssize(owners), 1}, table_.dtype());
      groups.push_back(
          index_add(zeros({bin, channels}, table_.dtype()), Tensor::from(owners), 0, terms));
    } while (box < std::ssize(images_));
    return as_images(concat(groups));
  }

  Tensor maxima() const {
    Tensors winners{zeros({0, table_.shape(1)}, DType::Int64)};
    for (int64_t box = 0; box < std::ssize(images_); ++box) {
      const NoGrad no_grad;
      const std::vector<RoiTaps> bins = taps_of(box);
      size_t most = 1;
      for (const RoiTaps& own : bins) most = std::max(most, own.positions.size());
      // A bin is filled up with its first pixel, and an empty one with the row of zeros.
      Ints padded;
      for (const RoiTaps& own : bins) {
        const size_t end = padded.size() + most;
        padded.insert(padded.end(), own.positions.begin(), own.positions.end());
        padded.resize(end, own.positions.empty() ? table_.shape(0) - 1 : own.positions[0]);
      }
      const Shape shape{std::ssize(bins), static_cast<int64_t>(most)};
      const Tensor rows = Tensor::from(padded);
      const Tensor best = argmax(unflatten(index_select(table_, rows), 0, shape), 1);
      winners.push_back(gather_along(reshape_exactly(rows, shape), best, 1));
    }
    return as_images(gather_along(table_, concat(winners), 0));
  }

 private:
  /// The rows of the table that each bin of `box` reads.
  std::vector<RoiTaps> taps_of(int64_t box) const {
    std::vector<RoiTaps> along[2], bins;
    for (const int axis : {0, 1}) {
      const double* side = &corners_[4 * box + 1 - axis];
      for (int64_t bin = 0; bin < bins_[axis]; ++bin)
        along[axis].push_back(rule_({side[0], side[2], bin, bins_[axis], size_[axis]}));
    }
    for (const RoiTaps& down : along[0]) {
      for (const RoiTaps& across : along[1]) {
        const int64_t plane = images_[box] * planes_ + std::ssize(bins) % planes_;
        RoiTaps& taps = bins.emplace_back();
        for (size_t i = 0; i < down.positions.size(); ++i) {
          const int64_t line = (plane * size_[0] + down.positions[i]) * size_[1];
          for (size_t j = 0; j < across.positions.size(); ++j)
            taps.add(line + across.positions[j], down.weights[i] * across.weights[j]);
        }
      }
    }
    return bins;
  }

  /// From a row for each bin to [boxes, channels, height, width].
  Tensor as_images(const Tensor& rows) const {
    const Shape shape{std::ssize(images_), bins_[0], bins_[1], rows.shape(1)};
    return astype(contiguous(moveaxis(reshape_exactly(rows, shape), 3, 1)), dtype_);
  }

  Rule rule_;
  DType dtype_;
  Ints size_, bins_;
  int64_t planes_;
  Ints images_;
  std::vector<double> corners_;
  /// Its last row is zeros.
  Tensor table_;
};

}  // namespace

/// Cuts each box into `output_size` bins, and averages bilinear samples of `x` in each. A bin has
/// `sampling_ratio` samples along each axis, or one for each pixel if that is not positive.
/// @op in=vision.ops
Tensor roi_align(const Tensor& x, const Tensor& boxes, const Tensor& boxes_num,
                 const Ints& output_size, double spatial_scale /* = 1.0 */,
                 int64_t sampling_ratio /* = -1 */, bool aligned /* = true */) {
  constexpr std::string_view op = "roi_align";
  const RoiRounding r{x.dtype()};
  const auto rule = [&](const RoiBin& bin) {
    const double scale = r(spatial_scale), shift = aligned ? 0.5 : 0;
    const double start = r(r(bin.from * scale) - shift),
                 side = r(r(r(bin.to * scale) - shift) - start);
    const double width = r((aligned ? side : std::max(side, 1.0)) / bin.bins);
    const double samples = sampling_ratio > 0 ? sampling_ratio : std::ceil(width);
    require(samples <= 1 << 16, op, "a bin may take 65536 samples along an axis, got ", samples);
    RoiTaps taps;
    const auto add_share = [&](int64_t pixel, double share) {
      if (share == 0) return;
      const size_t known = std::ranges::find(taps.positions, pixel) - taps.positions.begin();
      if (known == taps.positions.size()) taps.add(pixel, 0);
      taps.weights[known] += share / samples;
    };
    for (int i = 0; i < samples; ++i) {
      const double at = r(start + r(r(bin.number + r((i + 0.5) / samples)) * width));
      if (!(-1 <= at && at <= bin.length)) continue;
      const double inside = std::clamp<double>(at, 0, bin.length - 1);
      const auto low = static_cast<int64_t>(inside);
      add_share(low, 1 - (inside - low));
      add_share(low + 1, inside - low);
    }
    return taps;
  };
  return Regions(op, x, boxes, boxes_num, output_size, spatial_scale, false, rule).weighted_sums();
}

/// Rounds each box to pixels, cuts it into `output_size` bins, and takes the maximum of each.
/// @op in=vision.ops
Tensor roi_pool(const Tensor& x, const Tensor& boxes, const Tensor& boxes_num,
                const Ints& output_size, double spatial_scale /* = 1.0 */) {
  const RoiRounding r{x.dtype()};
  const auto rule = [&](const RoiBin& bin) {
    const double scale = r(spatial_scale), start = std::round(r(bin.from * scale));
    const double width = r(std::max(std::round(r(bin.to * scale)) - start + 1, 1.0) / bin.bins);
    return whole_pixels(start + std::floor(r(bin.number * width)),
                        start + std::ceil(r((bin.number + 1) * width)), bin.length);
  };
  return Regions("roi_pool", x, boxes, boxes_num, output_size, spatial_scale, false, rule).maxima();
}

/// Cuts each box into `output_size` bins, and averages each over its own channels of `x`.
/// @op in=vision.ops
Tensor psroi_pool(const Tensor& x, const Tensor& boxes, const Tensor& boxes_num,
                  const Ints& output_size, double spatial_scale /* = 1.0 */) {
  const RoiRounding r{x.dtype()};
  const auto rule = [&](const RoiBin& bin) {
    const double scale = r(spatial_scale), start = r(std::round(bin.from) * scale);
    const double width =
        r(std::max(r(r((std::round(bin.to) + 1) * scale) - start), r(0.1)) / bin.bins);
    return whole_pixels(std::floor(r(r(bin.number * width) + start)),
                        std::ceil(r(r((bin.number + 1) * width) + start)), bin.length);
  };
  return Regions("psroi_pool", x, boxes, boxes_num, output_size, spatial_scale, true, rule)
      .weighted_sums();
}

}  // namespace sampan
