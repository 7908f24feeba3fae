// What all poolings share. The ops are in pooling.cpp.
#include "nn/pool.h"

#include <cmath>

#include "nn/taps.h"
#include "ops/precision.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// The sums of the windows over `from`, or their transpose. Each is the other's gradient.
Tensor window_sums(std::string_view op, const Slides& slides, bool transposed, const Tensor& from,
                   const Shape& shape) {
  const Tensor in = contiguous(from);
  Tensor out = filled(op, shape, in, 0);
  if (in.size() > 0 && out.size() > 0 &&
      !backend_of(in).sum_pool(slides, transposed, view_of(transposed ? out : in),
                               view_of(transposed ? in : out))) {
    out = composite_sum_pool(slides, transposed, in, shape);
  }
  return record(op, out).wrt(in, [=, back = in.shape()](auto& g) {
    return window_sums(op, slides, !transposed, g, back);
  });
}

/// A window over padding alone has no maximum and no mean. If one lies so, the first or last does.
void check_no_empty_window(std::string_view op, const Slides& slides) {
  for (const Slide& s : slides) {
    require(s.count == 0 || (s.span(0).end > 0 && s.span(s.count - 1).begin < s.length), op,
            "a window would hold padding alone; make the padding smaller than the kernel_size ",
            s.size);
  }
}

}  // namespace

Shape pooled_sizes(std::string_view op, const Shape& lengths, Value output_size) {
  if (auto* items = std::get_if<Values>(&output_size.held);
      items && items->size() == lengths.size()) {
    for (size_t axis = 0; axis < lengths.size(); ++axis) {
      if ((*items)[axis].as<None>()) (*items)[axis] = lengths[axis];
    }
  }
  const Ints sizes = integers_in(op, "output_size", output_size);
  return per_axis(op, "output_size", sizes, std::ssize(lengths), 0);
}

Pool::Pool(std::string_view op, int64_t rank, const Tensor& x, const std::string& data_format)
    : op_(op),
      format_(op, x, data_format, rank),
      dtype_(x.dtype()),
      x_(compact_input(op, format_.channels_first(x))) {
  per_axis(op, "the size of x", spatial_shape(x_), rank);
}

Pool::Pool(std::string_view op, int64_t rank, const Tensor& x, const std::string& data_format,
           const Ints& size, const Ints& stride, const Value& padding, bool ceil_mode)
    : Pool(op, rank, x, data_format) {
  const Windows windows(op, spatial_shape(x_), size, stride.empty() ? size : stride, {1}, padding,
                        format_.channels_last, ceil_mode);
  slides_ = windows.slides;
  counts_ = windows.fitting();
}

Pool::Pool(std::string_view op, int64_t rank, const Tensor& x, const std::string& data_format,
           const Value& output_size)
    : Pool(op, rank, x, data_format) {
  counts_ = pooled_sizes(op, spatial_shape(x_), output_size);
  for (int64_t axis = 0; axis < rank; ++axis) {
    used(slides_, rank)[axis] = {
        .length = x_.shape(axis + 2), .count = counts_[axis], .stride = Slide::kAdaptive};
  }
}

Value Pool::max(bool return_mask) const {
  require(!return_mask || !format_.channels_last, op_, "return_mask needs the channels first");
  check_no_empty_window(op_, slides_);
  Backend& backend = backend_of(x_);
  Tensor y = allocate(op_, output_shape(), x_.dtype(), backend),
         positions = allocate(op_, y.shape(), DType::Int64, backend);
  if (y.size() > 0 && !backend.max_pool(slides_, view_of(y), view_of(positions), view_of(x_)))
    std::tie(y, positions) = composite_max_pool(slides_, x_, y.shape());
  const auto rule = [shape = x_.shape(), slides = slides_](auto& g, auto& at) {
    if (GpuBackend* gpu = as_gpu(backend_of(g)); gpu != nullptr && !is_grad_enabled()) {
      Tensor dx = allocate("max_pool", shape, g.dtype(), *gpu);
      gpu->max_pool_gradient(slides, view_of(dx), view_of(at), view_of(contiguous(g)));
      return dx;
    }
    const Tensor none = zeros({}, g.dtype());
    const Shape flat{shape[0], shape[1], count({shape.begin() + 2, shape.end()})};
    return reshape_exactly(
        scatter_along(broadcast("max_pool", none, flat), flatten(at, 2), flatten(g, 2), 2, true),
        shape);
  };
  Tensor out = restored(record(op_, y).keeping_halves(takes_halves(y)).wrt(x_, rule, positions));
  if (return_mask) return {out, cast(positions, DType::Int32)};
  return out;
}

Tensor Pool::window_sizes(bool exclusive) const {
  Tensor product = ones({}, without_half(x_.dtype()));
  for (const Slide& s : std::span(slides_).last(counts_.size())) {
    Ints sizes(s.count);
    for (int64_t i = 0; i < s.count; ++i) {
      // Paddle takes the padding behind an axis to be as wide as that in front.
      const int64_t padded = std::min(s.size, s.length + s.before - s.at(i, 0));
      sizes[i] = std::max<int64_t>(exclusive ? s.span(i).end - s.span(i).begin : padded, 1);
    }
    product = unsqueeze(product, -1) * astype(Tensor::from(sizes), product.dtype());
  }
  return product;
}

Tensor Pool::mean(bool exclusive, std::optional<double> divisor) const {
  require(divisor != 0, op_, "divisor_override must not be 0");
  if (exclusive) check_no_empty_window(op_, slides_);
  const auto is_whole = [](const Slide& s) {
    return s.count == 1 && s.span(0).begin == 0 && s.span(0).end == s.length;
  };
  const Tensor x = without_half(x_);
  const Tensor sums = std::ranges::all_of(slides_, is_whole)
                          ? reshape_exactly(sum(flatten(x, 2), 2), output_shape())
                          : window_sums(op_, slides_, false, x, output_shape());
  if (sums.size() == 0) return restored(sums);
  double share = divisor.value_or(1);
  for (const Slide& s : slides_) share /= divisor ? static_cast<double>(s.size) : 1;
  return restored(sums / (window_sizes(exclusive) * share));
}

Tensor Pool::norm(double p) const {
  require(p != 0, op_, "norm_type must not be 0");
  if (p == HUGE_VAL) return *max(false).as<Tensor>();
  const auto sums_of = [&](const Tensor& x) {
    return window_sums(op_, slides_, false, pow(x, p), output_shape());
  };
  const Tensor sums = sums_of(without_half(x_));
  return restored(power(has_overflowed(sums) ? sums_of(astype(x_, DType::Float64)) : sums, 1 / p));
}

}  // namespace sampan
