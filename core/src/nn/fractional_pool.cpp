// Graham's fractional max pooling. Its uneven windows are copied side by side, each filled up with
// its last element, for a plain pooling to run over.
#include "nn/pool.h"

namespace sampan {
namespace {

/// The positions under each of `count` windows, a row for each. Without a `size`, they share the
/// axis out. The arithmetic is in float32, as Paddle's is.
Tensor window_positions(int64_t length, int64_t count, int64_t size, float u) {
  const auto real = [](int64_t n) { return static_cast<float>(n); };
  const float step = real(length - size) / real(std::max<int64_t>(size > 0 ? count - 1 : count, 1));
  if (size == 0) {
    const int64_t base = length / count;
    u *= std::min(real(base + 2) / step - 1, real(length + 1 - base) / step - real(count - 1));
  }
  const Tensor marks = cast((arange(count + 1, {}, 1, DType::Float32) + u) * step, DType::Int64);
  const Tensor edges = unsqueeze(marks - narrow(marks, 0, 0, 1), 1);
  const Tensor starts = narrow(edges, 0, 0, count);
  const Tensor ends = minimum(size > 0 ? starts + size : narrow(edges, 0, 1, count), length);
  return minimum(starts + arange(item(max(ends - starts)).integer()), ends - 1);
}

Value fractional_max_pool(std::string_view op, int64_t rank, const Tensor& x,
                          const Value& output_size, const Ints& kernel_size,
                          std::optional<double> random_u, bool return_mask) {
  const std::string format = Format(op, x, "NC").name(rank);
  const Shape lengths = spatial_shape(Format(op, x, format, rank).channels_first(x));
  const Shape counts = per_axis(op, "output_size", pooled_sizes(op, lengths, output_size), rank);
  const Ints sizes =
      kernel_size.empty() ? Ints(rank) : per_axis(op, "kernel_size", kernel_size, rank);
  require(!random_u || (0 < *random_u && *random_u < 1), op,
          "random_u must lie between 0 and 1, got ", random_u.value_or(0));
  for (int64_t axis = 0; axis < rank; ++axis) {
    require(counts[axis] + std::max<int64_t>(sizes[axis] - 1, 0) <= lengths[axis], op,
            "the windows must fit x, got ", counts, " of the size ", kernel_size, " for ", lengths);
  }
  const auto u = static_cast<float>(random_u ? *random_u : item(rand({}, DType::Float32)).real());

  Tensor laid = x, places = zeros({}, DType::Int64);
  Ints widths;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const Tensor rows = window_positions(lengths[axis], counts[axis], sizes[axis], u);
    widths.push_back(rows.shape(1));
    laid = index_select(laid, flatten(rows), axis + 2);
    places = unsqueeze(places, -1) * lengths[axis] + flatten(rows);
  }
  Value result = Pool(op, rank, laid, format, widths, {}, 0, false).max(return_mask);
  if (auto* pair = std::get_if<Values>(&result.held))
    pair->back() = cast(take(places, *pair->back().as<Tensor>()), DType::Int32);
  return result;
}

}  // namespace

/// The largest elements in windows over images, whose uneven steps depend on `random_u`.
/// @layer FractionalMaxPool2D
/// @op in=nn.functional
OneOrMore fractional_max_pool2d(const Tensor& x, const Value& output_size,
                                const Ints& kernel_size /* = {} */,
                                std::optional<double> random_u /* = {} */,
                                bool return_mask /* = false */) {
  return fractional_max_pool("fractional_max_pool2d", 2, x, output_size, kernel_size, random_u,
                             return_mask);
}

/// The largest elements in windows over volumes, whose uneven steps depend on `random_u`.
/// @layer FractionalMaxPool3D
/// @op in=nn.functional
OneOrMore fractional_max_pool3d(const Tensor& x, const Value& output_size,
                                const Ints& kernel_size /* = {} */,
                                std::optional<double> random_u /* = {} */,
                                bool return_mask /* = false */) {
  return fractional_max_pool("fractional_max_pool3d", 3, x, output_size, kernel_size, random_u,
                             return_mask);
}

}  // namespace sampan
