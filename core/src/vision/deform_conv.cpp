// Deformable convolution: bilinear samples under every tap of every window, times the weights.
#include "vision/boxes.h"

namespace sampan {
namespace {

/// The rows and columns of zeros before an image. A point outside reads only these.
constexpr int64_t kDeformMargin = 2;

/// Where the taps lie along one axis of the padded image.
struct MovedTaps {
  MovedTaps(const Tensor& at, int64_t length) {
    const Tensor inside = where((at > -1) & (at < length), at, -kDeformMargin);
    const Tensor whole = floor(detach(inside));
    low = cast(whole, DType::Int64) + kDeformMargin;
    shares[1] = inside - whole;
    shares[0] = 1 - shares[1];
  }

  /// The pixel before each tap, and the weights of it and of the next one.
  Tensor low, shares[2];
};

}  // namespace

/// A convolution whose taps move by `offset`, which has a (y, x) pair of channels for each tap of
/// each deformable group. `mask` scales each tap.
/// @op in=vision.ops widens
Tensor deform_conv2d(const Tensor& x, const Tensor& offset, const Tensor& weight,
                     const Tensor& bias /* = {} */, const Ints& stride /* = {1} */,
                     const Ints& padding /* = {0} */, const Ints& dilation /* = {1} */,
                     int64_t deformable_groups /* = 1 */, int64_t groups /* = 1 */,
                     const Tensor& mask /* = {} */) {
  constexpr std::string_view op = "deform_conv2d";
  const Ints size = image_size(op, "x", x), kernel = image_size(op, "weight", weight);
  const int64_t batch = x.shape(0), channels = x.shape(1), filters = weight.shape(0);
  per_axis(op, "the number of channels and of filters", {channels, filters}, 2);
  require(groups > 0 && channels % groups == 0 && filters % groups == 0, op,
          "groups must divide the ", channels, " channels and the ", filters, " filters, got ",
          groups);
  require(deformable_groups > 0 && channels % deformable_groups == 0, op,
          "deformable_groups must divide the ", channels, " channels, got ", deformable_groups);
  check_floats(op, "weight", weight, {filters, channels / groups, kernel[0], kernel[1]});
  const Ints sides = per_axis(op, "padding", padding, 2, 0);
  Windows windows(op, size, kernel, stride, dilation, {sides[0], sides[1]}, false);
  const Shape counts = per_axis(op, "the size of the result", windows.fitting(), 2);
  const int64_t taps = count(kernel), places = count(counts);
  check_floats(op, "offset", offset, batched(batch, 2 * deformable_groups * taps, counts));
  if (mask.defined())
    check_floats(op, "mask", mask, batched(batch, deformable_groups * taps, counts));
  if (bias.defined()) check_floats(op, "bias", bias, {filters});

  const Tensor image = pad(kernel_input(op, x), {kDeformMargin, 1, kDeformMargin, 1});
  const DType dtype = image.dtype();
  const Shape each_tap{batch, deformable_groups, 1, taps, places};
  const Tensors offsets = unbind(
      reshape_exactly(astype(offset, dtype), {batch, deformable_groups, 1, taps, 2, places}), 4);
  const Tensors in_kernel = unbind(flatten(cell_positions(kernel[0], kernel[1], dtype), 0, 1), 1);
  const Tensors in_result = unbind(flatten(cell_positions(counts[0], counts[1], dtype), 0, 1), 1);
  const auto taps_along = [&](int axis) {
    const Slide& s = used(windows.slides, 2)[axis];
    const Tensor start =
        unsqueeze(in_kernel[1 - axis], 1) * s.dilation + in_result[1 - axis] * s.stride;
    return MovedTaps(start - s.before + offsets[axis], s.length);
  };
  const MovedTaps down = taps_along(0), across = taps_along(1);

  const Tensor planes =
      unflatten(flatten(image, 2), 1, {deformable_groups, channels / deformable_groups});
  const Tensor first = flatten(down.low * image.shape(3) + across.low, 3);
  Tensor samples = zeros({}, dtype);
  for (const int row : {0, 1}) {
    for (const int column : {0, 1}) {
      Tensor share = down.shares[row] * across.shares[column];
      if (mask.defined()) share = share * reshape_exactly(astype(mask, dtype), each_tap);
      samples = samples + gather_along(planes, first + (row * image.shape(3) + column), 3) *
                              flatten(share, 3);
    }
  }
  const int64_t depth = channels / groups * taps;
  const Tensor product =
      matmul(reshape_exactly(astype(weight, dtype), {groups, filters / groups, depth}),
             reshape_exactly(samples, {batch, groups, depth, places}));
  const Tensor y = reshape_exactly(product, batched(batch, filters, counts));
  return astype(bias.defined() ? y + along_axis(astype(bias, dtype), 1, 4) : y, x.dtype());
}

}  // namespace sampan
