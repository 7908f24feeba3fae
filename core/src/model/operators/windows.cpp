// The operators that slide a window: convolutions, poolings and short-time spectra.
#include "model/operator.h"
#include "nn/pool.h"

namespace sampan::model {
namespace {

constexpr const char* kChannelsFirst[] = {"NCL", "NCHW", "NCDHW"};

/// The attributes that lay windows of `size` over `x`, with one number for each spatial axis.
struct Geometry {
  Geometry(Step& s, const Tensor& x, const Ints& kernel)
      : rank(x.ndim() - 2), rule(s.text("auto_pad")) {
    require<NotImplementedError>(1 <= rank && rank <= 3, s.node.op,
                                 "Sampan has windows over 1 to 3 axes, got the shape ", x.shape());
    lengths = per_axis(s.node.op, "the size of x", spatial_shape(x), rank, 0);
    size = per_axis(s.node.op, "kernel_shape", kernel, rank);
    s.expect(!s.find("kernel_shape") || s.ints("kernel_shape") == size, "a weight of kernel_shape");
    strides = list(s, "strides", rank, 1);
    dilations = list(s, "dilations", rank, 1);
    const Ints pads = list(s, "pads", 2 * rank, 0);
    sides.resize(2 * rank);
    for (int64_t i = 0; rule == "NOTSET" && i < 2 * rank; ++i)
      sides[i % rank * 2 + i / rank] = pads[i];
  }

  static Ints list(Step& s, const char* name, int64_t length, int64_t least) {
    return s.find(name) ? per_axis(s.node.op, name, s.ints(name), length, least)
                        : Ints(length, least);
  }

  int64_t extent(int64_t axis) const { return (size[axis] - 1) * dilations[axis] + 1; }
  bool is_same() const { return rule.starts_with("SAME"); }

  void share_out(int64_t axis, int64_t total) {
    sides[2 * axis] = rule == "SAME_UPPER" ? total >> 1 : total - (total >> 1);
    sides[2 * axis + 1] = total - sides[2 * axis];
  }

  /// Works out the padding that "auto_pad" asks for, and checks that a window fits.
  void fit(Step& s) {
    for (int64_t axis = 0; axis < rank; ++axis) {
      const int64_t length = lengths[axis], last = (length - 1) / strides[axis] * strides[axis];
      if (is_same()) share_out(axis, std::max<int64_t>(last + extent(axis) - length, 0));
      const int64_t slack = s.integer("ceil_mode", 0) * (strides[axis] - 1);
      s.expect(length + sides[2 * axis] + sides[2 * axis + 1] + slack >= extent(axis),
               "an input no smaller than its window");
    }
  }

  Value padding() const { return Values(sides.begin(), sides.end()); }

  /// `sides` for all the axes of the input.
  Ints amounts() const {
    Ints all = sides;
    all.insert(all.begin(), 4, 0);
    return all;
  }

  const int64_t rank;
  const std::string& rule;
  Ints lengths, size, strides, dilations;
  /// The padding before and after each axis in turn.
  Ints sides;
};

Ints kernel_of(Step& s, const Tensor& weight) {
  s.expect(weight.ndim() > 2, "a weight with spatial axes");
  return spatial_shape(weight);
}

Tensor conv_transposed(Step& s) {
  Geometry g(s, s[0], kernel_of(s, s[1]));
  const int64_t groups = s.integer("group");
  Tensor y = g.rank == 1 ? conv1d_transpose(s[0], s[1], {}, g.strides, 0, {0}, groups, g.dilations)
             : g.rank == 2
                 ? conv2d_transpose(s[0], s[1], {}, g.strides, 0, {0}, g.dilations, groups)
                 : conv3d_transpose(s[0], s[1], {}, g.strides, 0, {0}, groups, g.dilations);
  const Ints extra = Geometry::list(s, "output_padding", g.rank, 0);
  const Ints wanted = Geometry::list(s, "output_shape", g.rank, 0);
  const bool is_given = s.find("output_shape") != nullptr;
  for (int64_t axis = 0; axis < g.rank; ++axis) {
    if (is_given || g.is_same()) {
      const int64_t length = is_given ? wanted[axis] : g.lengths[axis] * g.strides[axis];
      const int64_t surplus = y.shape(axis + 2) + extra[axis] - length;
      // An output that is larger than the windows reach grows at its end.
      g.share_out(axis, std::max<int64_t>(surplus, 0));
      g.sides[2 * axis + 1] += std::min<int64_t>(surplus, 0);
    }
    g.sides[2 * axis] = -g.sides[2 * axis];
    g.sides[2 * axis + 1] = extra[axis] - g.sides[2 * axis + 1];
  }
  if (g.sides != Ints(2 * g.rank)) y = pad(y, g.amounts());
  return s.has(2) ? y + along_axis(s[2], 1, y.ndim()) : y;
}

/// With `counts_padding`, the padding becomes part of `x`.
Pool pool_of(Step& s, Tensor x, bool counts_padding) {
  Geometry g(s, x, s.ints("kernel_shape"));
  g.fit(s);
  const Ints amounts = g.amounts();
  for (int64_t axis = 0; axis < g.rank; ++axis) {
    int64_t &before = g.sides[2 * axis], &after = g.sides[2 * axis + 1];
    const int64_t stride = g.strides[axis], end = before + g.lengths[axis];
    const int64_t room = end + after - g.size[axis], further = (stride - room % stride) % stride;
    // `ceil_mode` adds a window that reaches past the padding, if it starts within the input.
    const int64_t overhang = s.flag("ceil_mode") && room + further < end ? further : 0;
    if (counts_padding) before = after = 0;
    after += overhang;
  }
  if (counts_padding && amounts != Ints(amounts.size())) x = pad(x, amounts);
  return {s.node.op, g.rank, x, kChannelsFirst[g.rank - 1], g.size, g.strides, g.padding(), false};
}

Tensor max_pooled(Step& s) {
  const Tensor x = is_integer(s[0]) ? astype(s[0], DType::Float32) : s[0];
  const Value found = pool_of(s, x, false).max(s.wants(1));
  if (s.wants(1)) {
    const int64_t cells = count(spatial_shape(x));
    const Shape channels = batched(x.shape(0), x.shape(1), Shape(x.ndim() - 2, 1));
    s.more = {astype(found.tensor(1), DType::Int64) +
              reshape_exactly(arange(count(channels)), channels) * cells};
  }
  return astype(found.tensor(), s[0].dtype());
}

Axes spatial_axes(Step& s) {
  s.expect(s[0].ndim() > 2, "spatial axes");
  const Axes all = all_axes(s[0].ndim());
  return Ints(all.begin() + 2, all.end());
}

/// The signal is [batch, steps], and may have a last axis of 1, or of 2 for complex numbers.
Tensor short_time_spectra(Step& s) {
  s.expect(s.has(2) || s.has(3), "a window or a frame length");
  const bool has_pairs = s[0].ndim() == 3 && s[0].shape(2) == 2;
  const Tensor signal = has_pairs ? as_complex(contiguous(s[0])) : flatten(s[0], 1);
  Tensor frames =
      unfold(signal, 1, s.has(3) ? item(s[3]).integer() : s[2].size(), item(s[1]).integer());
  if (s.has(2)) frames = frames * s[2];
  return astype(as_real(s.flag("onesided") ? rfft(frames) : fft(frames)), s[0].dtype());
}

#define SAMPAN_POOL_ATTRIBUTES                                                             \
  "auto_pad:s=NOTSET|VALID|SAME_UPPER|SAME_LOWER ceil_mode:i=0|1 dilations:I~1|1,1|1,1,1 " \
  "kernel_shape:I! pads:I? strides:I?"

constexpr Operator kWindows[] = {
    {"AveragePool", "x", SAMPAN_POOL_ATTRIBUTES " count_include_pad:i=0",
     [](Step& s) { return pool_of(s, s[0], s.flag("count_include_pad")).mean(); }},
    {"Conv", "xx|x", SAMPAN_CONV_ATTRIBUTES, [](Step& s) { return convolve(s, s[0], s[1], s[2]); }},
    {"ConvTranspose", "xx|x", SAMPAN_CONV_ATTRIBUTES " output_padding:I? output_shape:I?",
     conv_transposed},
    {"GlobalAveragePool", "x", "", [](Step& s) { return mean(s[0], spatial_axes(s), true); }},
    {"GlobalMaxPool", "x", "", [](Step& s) { return max(s[0], spatial_axes(s), true); }},
    {"LpPool", "x", SAMPAN_POOL_ATTRIBUTES " p:i=2",
     [](Step& s) { return pool_of(s, abs(s[0]), true).norm(static_cast<double>(s.integer("p"))); }},
    {"MaxPool", "x", SAMPAN_POOL_ATTRIBUTES " storage_order:i~0", max_pooled, 2},
    {"STFT", "xk|kk", "onesided:i=1", short_time_spectra},
};

}  // namespace

Tensor convolve(Step& s, const Tensor& x, const Tensor& weight, const Tensor& bias) {
  Geometry g(s, x, kernel_of(s, weight));
  g.fit(s);
  const auto conv = g.rank == 1 ? conv1d : g.rank == 2 ? conv2d : conv3d;
  return conv(x, weight, bias, g.strides, g.padding(), g.dilations, s.integer("group"),
              kChannelsFirst[g.rank - 1], "zeros");
}

Operators window_operators() { return kWindows; }

}  // namespace sampan::model
