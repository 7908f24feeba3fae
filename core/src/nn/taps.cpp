#include "nn/taps.h"

#include <cmath>

#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// The position under each tap of each window along one axis, as [taps, windows], or -1 for none.
Tensor taps_along(const Slide& s, bool is_pooling) {
  int64_t taps = is_pooling ? 1 : s.size;
  for (int64_t i = 0; is_pooling && i < s.count; ++i)
    taps = std::max(taps, s.span(i).end - s.span(i).begin);
  Ints positions;
  for (int64_t tap = 0; tap < taps; ++tap) {
    for (int64_t i = 0; i < s.count; ++i) {
      const int64_t at = is_pooling ? s.span(i).begin + tap : s.at(i, tap);
      positions.push_back(0 <= at && at < (is_pooling ? s.span(i).end : s.length) ? at : -1);
    }
  }
  return Tensor::from(positions, {taps, s.count});
}

/// The same within a whole channel.
Tensor tap_positions(const Slides& slides, bool is_pooling) {
  Tensor all = zeros({1, 1}, DType::Int64);
  for (const Slide& s : slides) {
    const Tensor outer = unsqueeze(all, {1, 3}),
                 inner = unsqueeze(taps_along(s, is_pooling), {0, 2});
    const Tensor joined = where((outer < 0) | (inner < 0), -1, outer * s.length + inner);
    all = flatten(flatten(joined, 2, 3), 0, 1);
  }
  return all;
}

/// [batch, channels, taps, windows]. The position -1 picks the `padding` put behind each channel.
Tensor gather_taps(const Tensor& x, const Tensor& taps, double padding) {
  const Tensor behind = full({x.shape(0), x.shape(1), 1}, padding, x.dtype());
  const Tensor picked =
      gather_along(concat({flatten(x, 2), behind}, 2), reshape(taps, {1, 1, -1}), 2);
  return unflatten(picked, 2, taps.shape());
}

/// The transpose of `gather_taps`, for an input of this `shape`.
Tensor scatter_taps(const Tensor& gathered, const Tensor& taps, const Shape& shape) {
  const int64_t length = count(shape) / (shape[0] * shape[1]);
  const Tensor sums = scatter_along(zeros({shape[0], shape[1], length + 1}, gathered.dtype()),
                                    reshape(taps, {1, 1, -1}),
                                    reshape(gathered, {shape[0], shape[1], -1}), 2, true);
  return contiguous(reshape(narrow(sums, 2, 0, length), shape));
}

}  // namespace

Tensor composite_conv(const Convolution& c, Convolution::Part unknown, const Tensor& x,
                      const Tensor& weight, const Tensor& y) {
  const NoGrad no_grad;
  const Tensor taps = tap_positions(c.slides, false);
  const Shape by_group{x.shape(0), c.groups, -1, taps.shape(1)};
  const Tensor filters = reshape(weight, {c.groups, weight.shape(0) / c.groups, -1});
  const Tensor outputs = reshape(y, by_group);
  if (unknown == Convolution::kInput)
    return x + scatter_taps(matmul(filters, outputs, true), taps, x.shape());
  const Tensor columns = reshape(gather_taps(x, taps, 0), by_group);
  if (unknown == Convolution::kOutput) return y + reshape(matmul(filters, columns), y.shape());
  return weight + reshape(sum(matmul(outputs, columns, false, true), 0), weight.shape());
}

std::pair<Tensor, Tensor> composite_max_pool(const Slides& slides, const Tensor& x,
                                             const Shape& shape) {
  const NoGrad no_grad;
  const Tensor taps = tap_positions(slides, true), under = gather_taps(x, taps, -HUGE_VAL);
  const Tensor best = argmax(under, 2, true);
  const auto at_best = [&](const Tensor& of) { return reshape(gather_along(of, best, 2), shape); };
  return {at_best(under), at_best(unsqueeze(taps, {0, 1}))};
}

Tensor composite_sum_pool(const Slides& slides, bool transposed, const Tensor& from,
                          const Shape& shape) {
  const NoGrad no_grad;
  const Tensor taps = tap_positions(slides, true);
  if (!transposed) return reshape(sum(gather_taps(from, taps, 0), 2), shape);
  const Shape each_tap{shape[0], shape[1], taps.shape(0), taps.shape(1)};
  return scatter_taps(broadcast("pool", unsqueeze(flatten(from, 2), 2), each_tap), taps, shape);
}

}  // namespace sampan
