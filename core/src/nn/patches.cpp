// Ops that move the pixels of images into channels and back.
#include "nn/spatial.h"

namespace sampan {
namespace {

/// Where the windows of `unfold` and `fold` lie in an image.
class Patches {
 public:
  Patches(std::string_view op, const Shape& lengths, const Ints& size, const Ints& stride,
          const Ints& padding, const Ints& dilation)
      : windows_(op, lengths, size, stride, dilation, sides(op, padding), false) {
    for (int64_t axis = 0; axis < 2; ++axis) {
      const Slide& s = windows_.slides[axis + 1];
      padded.push_back(s.before + s.length + windows_.after[axis]);
      require(s.extent() <= padded[axis], op, "the window must fit the padded image, got ",
              s.extent(), " and ", padded[axis], " on axis ", axis + 2);
    }
    check_shape(op, padded);
    taps = volume(windows_.slides, &Slide::size);
    columns = count(windows_.fitting());
  }

  /// The amounts that `pad` takes to add the padding, or with -1 to remove it.
  Ints amounts(int64_t sign) const {
    return {sign * windows_.slides[2].before, sign * windows_.after[1],
            sign * windows_.slides[1].before, sign * windows_.after[0]};
  }

  /// Each window of each of the dense, padded `images` as a column.
  Tensor unfolded(const Tensor& images) const {
    const Tensor out = reshape_exactly(clone(windows_in(images)),
                                       {images.shape(0), images.shape(1) * taps, columns});
    return record("unfold", out).wrt(images, [*this](auto& g) { return folded(g); });
  }

  /// The transpose. Windows overlap, but not within one tap.
  Tensor folded(const Tensor& x) const {
    const Tensor images = filled("fold", batched(x.shape(0), x.shape(1) / taps, padded), x, 0);
    const Tensor to = windows_in(images), from = reshape_exactly(detach(x), to.shape());
    for (int64_t tap = 0; tap < taps && x.size() > 0; ++tap) {
      const auto of = [&](const Tensor& all) {
        return narrow(narrow(all, 2, tap / to.shape(3), 1), 3, tap % to.shape(3), 1);
      };
      backend_of(x).map(fn::Add(), view_of(of(to)), view_of(of(to)), view_of(of(from)));
    }
    return record("fold", images).wrt(x, [*this](auto& g) { return unfolded(contiguous(g)); });
  }

  int64_t taps, columns;
  Shape padded;

 private:
  /// A view of [batch, channels, taps down, taps across, windows down, windows across].
  Tensor windows_in(const Tensor& images) const {
    const Slide &down = windows_.slides[1], &across = windows_.slides[2];
    const int64_t row = padded[1], plane = count(padded);
    return alias(images, {{images.shape(0), images.shape(1), down.size, across.size, down.count,
                           across.count},
                          {images.shape(1) * plane, plane, down.dilation * row, across.dilation,
                           down.stride * row, across.stride},
                          images.layout().offset});
  }

  /// Four amounts are top, left, bottom and right.
  static Value sides(std::string_view op, const Ints& padding) {
    const Ints p = per_axis(op, "paddings", padding, padding.size() == 4 ? 4 : 2, 0);
    return {p[0], p[2 % p.size()], p[1], p[3 % p.size()]};
  }

  Windows windows_;
};

/// `x` split into the axes `parts`, which take this `order` and then join into `shape`.
Tensor rearranged(const Tensor& x, const Shape& parts, const Ints& order, const Shape& shape) {
  return reshape_exactly(clone(transpose(reshape_exactly(x, parts), order)), shape);
}

/// A batch of images with the channels first, and a checked factor.
struct Images {
  Images(std::string_view op, const Tensor& images, int64_t factor, const std::string& data_format)
      : format(op, images, data_format, 2), x(format.channels_first(images)) {
    per_axis(op, "the factor", {factor}, 1);
    n = x.shape(0), c = x.shape(1), h = x.shape(2), w = x.shape(3);
  }

  Format format;
  Tensor x;
  int64_t n, c, h, w;
};

}  // namespace

/// Each window of each image as a column: [batch, channels * window size, windows].
/// @layer Unfold(kernel_sizes, dilations, paddings, strides)
/// @op in=nn.functional alias=unfold
Tensor unfold_patches(const Tensor& x, const Ints& kernel_sizes, const Ints& strides /* = {1} */,
                      const Ints& paddings /* = {0} */, const Ints& dilations /* = {1} */) {
  require<AssertionError>(x.ndim() == 4, "unfold", "x needs the 4 axes NCHW, got ", x.shape());
  const Patches patches("unfold", spatial_shape(x), kernel_sizes, strides, paddings, dilations);
  check_shape("unfold", {x.shape(0), x.shape(1), patches.taps, patches.columns});
  return patches.unfolded(pad(x, patches.amounts(1)));
}

/// The transpose of `unfold`: adds each column to its window in images of `output_sizes`.
/// @layer Fold(output_sizes, kernel_sizes, dilations, paddings, strides)
/// @op in=nn.functional
Tensor fold(const Tensor& x, const Ints& output_sizes, const Ints& kernel_sizes,
            const Ints& strides /* = {1} */, const Ints& paddings /* = {0} */,
            const Ints& dilations /* = {1} */) {
  require<AssertionError>(x.ndim() == 3, "fold", "x needs 3 axes, got the shape ", x.shape());
  const Patches patches("fold", per_axis("fold", "output_sizes", output_sizes, 2), kernel_sizes,
                        strides, paddings, dilations);
  require(x.shape(1) % patches.taps == 0 && x.shape(2) == patches.columns, "fold",
          "x needs a multiple of ", patches.taps, " rows, and ", patches.columns,
          " columns, got the shape ", x.shape());
  return astype(pad(patches.folded(without_half(x)), patches.amounts(-1)), x.dtype());
}

/// Spreads each r * r channels over squares of r by r pixels, where r is `upscale_factor`.
/// @layer PixelShuffle
/// @op in=nn.functional
Tensor pixel_shuffle(const Tensor& x, int64_t upscale_factor,
                     const std::string& data_format /* = "NCHW" */) {
  const int64_t r = upscale_factor;
  const auto [format, in, n, c, h, w] = Images("pixel_shuffle", x, r, data_format);
  require(c % (r * r) == 0, "pixel_shuffle",
          "the square of the factor must divide the channels, got ", r, " for ", c);
  const int64_t kept = c / (r * r);
  check_shape("pixel_shuffle", {r, r, h, w});
  return format.restored(
      rearranged(in, {n, kept, r, r, h, w}, {0, 1, 4, 2, 5, 3}, {n, kept, h * r, w * r}));
}

/// The inverse of `pixel_shuffle`.
/// @layer PixelUnshuffle
/// @op in=nn.functional
Tensor pixel_unshuffle(const Tensor& x, int64_t downscale_factor,
                       const std::string& data_format /* = "NCHW" */) {
  const int64_t r = downscale_factor;
  const auto [format, in, n, c, h, w] = Images("pixel_unshuffle", x, r, data_format);
  require(h % r == 0 && w % r == 0, "pixel_unshuffle",
          "the factor must divide the height and the width, got ", r, " for ", Shape{h, w});
  check_shape("pixel_unshuffle", {c, r, r});
  return format.restored(
      rearranged(in, {n, c, h / r, r, w / r, r}, {0, 1, 3, 5, 2, 4}, {n, c * r * r, h / r, w / r}));
}

/// Interleaves the channels of `groups` equal groups.
/// @layer ChannelShuffle
/// @op in=nn.functional
Tensor channel_shuffle(const Tensor& x, int64_t groups,
                       const std::string& data_format /* = "NCHW" */) {
  const auto [format, in, n, c, h, w] = Images("channel_shuffle", x, groups, data_format);
  require(c % groups == 0, "channel_shuffle", "groups must divide the channels, got ", groups,
          " for ", c);
  return format.restored(
      rearranged(in, {n, groups, c / groups, h, w}, {0, 2, 1, 3, 4}, in.shape()));
}

}  // namespace sampan
