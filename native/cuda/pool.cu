// cuDNN sums symmetric windows. It has no adaptive ones, and does not tell where a maximum was, so
// the rest is done here.
#include "cuda/dnn.h"
#include "cuda/packs.cuh"

namespace sampan::nv {
namespace {

/// A `Slide` whose divisions are prepared.
struct Axis {
  explicit Axis(const Slide& s) : slide(s), length(s.length), count(s.count), stride(s.stride) {}

  /// The windows over an element.
  DEVICE Slide::Span over(int64_t position) const {
    if (slide.stride == Slide::kAdaptive)
      return {position * slide.count / length,
              ((position + 1) * slide.count + slide.length - 1) / length};
    const int64_t padded = position + slide.before, end = padded / stride + 1;
    return {padded < slide.size ? 0 : (padded - slide.size) / stride + 1,
            end < slide.count ? end : slide.count};
  }

  Slide slide;
  Divisor length, count, stride;
};

struct Windows {
  explicit Windows(const Slides& slides)
      : axes{Axis(slides[0]), Axis(slides[1]), Axis(slides[2])} {}

  /// Calls `visit(other, position)` for each input under the output `i`, or if `is_input`, for each
  /// output over the input `i`. `position` is that of the input within its channel.
  template <bool is_input, class Visit>
  DEVICE void each_met(int64_t i, Visit visit) const {
    constexpr auto kOthers = is_input ? &Slide::count : &Slide::length;
    Slide::Span box[3];
    int64_t own = 0, step = 1;
    for (int a = 2; a >= 0; --a) {
      const Axis& axis = axes[a];
      box[a] = {0, 1};
      if (axis.slide.length == 1 && axis.slide.count == 1 && axis.slide.before == 0) continue;
      const Divisor& size = is_input ? axis.length : axis.count;
      const int64_t outer = i / size, along = i - outer * size.value();
      box[a] = is_input ? axis.over(along) : axis.slide.span(along);
      own += along * step, step *= size.value(), i = outer;
    }
    const int64_t height = axes[1].slide.*kOthers, width = axes[2].slide.*kOthers;
    const int64_t first = i * (axes[0].slide.*kOthers) * height * width;
    // The loops are short, and unrolled ones take longer to enter than to run.
    UNROLL(1)
    for (int64_t d = box[0].begin; d < box[0].end; ++d) {
      UNROLL(1)
      for (int64_t h = box[1].begin; h < box[1].end; ++h) {
        const int64_t row = (d * height + h) * width;
        UNROLL(1)
        for (int64_t at = row + box[2].begin; at < row + box[2].end; ++at)
          visit(first + at, is_input ? own : at);
      }
    }
  }

  Axis axes[3];
};

template <class Floats>
void max_pool_as(CudaBackend& gpu, Windows windows, int64_t n, int64_t* positions, Floats y,
                 Floats x) {
  using T = typename Floats::Element;
  each(gpu, n, [=] DEVICE(int64_t i) {
    int64_t found = -1;
    T best = 0;
    windows.each_met<false>(i, [&](int64_t input, int64_t position) {
      const T value = x[input].at[0];
      if (found < 0 || (best == best && !(value <= best))) best = value, found = position;
    });
    y.set(i, [&](int) { return best; });
    positions[i] = found;
  });
}

template <class Floats>
void max_gradient_as(CudaBackend& gpu, Windows windows, int64_t n, const int64_t* positions,
                     Floats dx, Floats g) {
  each(gpu, n, [=] DEVICE(int64_t i) {
    typename Floats::Element total = 0;
    windows.each_met<true>(i, [&](int64_t window, int64_t own) {
      if (positions[window] == own) total += g[window].at[0];
    });
    dx.set(i, [&](int) { return total; });
  });
}

/// Each thread gathers the terms of one of the `n` elements of `to`.
template <class T>
void sum_pool_as(CudaBackend& gpu, Windows windows, bool transposed, int64_t n, T* to,
                 const T* from) {
  each(gpu, n, [=] DEVICE(int64_t i) {
    double total = 0;
    const auto add = [&](int64_t other, int64_t /*position*/) { total += from[other]; };
    transposed ? windows.each_met<true>(i, add) : windows.each_met<false>(i, add);
    to[i] += static_cast<T>(total);
  });
}

/// A sum is the mean times the window's size. Returns whether cuDNN took the case.
bool sum_by_cudnn(CudaBackend& gpu, const Slides& slides, bool transposed, View x, View y) {
  const auto fits = [](const Slide& s) { return is_symmetric(s) && 2 * s.before <= s.size; };
  if (!std::ranges::all_of(slides, fits) || std::max(x.size(), y.size()) > kMaxElements)
    return false;
  const auto along = [&](int64_t Slide::* field) { return narrowed(fields(slides, field)); };
  const Descriptor<cudnnPoolingDescriptor_t, cudnnCreatePoolingDescriptor,
                   cudnnDestroyPoolingDescriptor>
      pooling;
  const std::vector<int> sizes = along(&Slide::size);
  check(cudnnSetPoolingNdDescriptor(pooling, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
                                    CUDNN_PROPAGATE_NAN, sizes.size(), sizes.data(),
                                    along(&Slide::before).data(), along(&Slide::stride).data()));
  const TensorDescriptor inputs(x.dtype, fields(slides, &Slide::length, {x.shape[0], x.shape[1]}));
  const TensorDescriptor outputs(y.dtype, fields(slides, &Slide::count, {x.shape[0], x.shape[1]}));
  const Blend taps(x.dtype, volume(slides, &Slide::size)), one(x.dtype, 1);
  // The gradient of a mean reads neither the input nor the output, so any arrays can stand for
  // them.
  return is_supported(
      transposed
          ? cudnnPoolingBackward(gpu.dnn(), pooling, taps, outputs, y.data, outputs, y.data, inputs,
                                 x.data, one, inputs, x.data)
          : cudnnPoolingForward(gpu.dnn(), pooling, taps, inputs, x.data, one, outputs, y.data));
}

}  // namespace

bool CudaBackend::max_pool(const Slides& slides, View y, View positions, View x) {
  expect_here({y, positions, x});
  auto* found = &element<int64_t>(positions.data);
  with_storage(x.dtype, [&]<class S> {
    max_pool_as(*this, Windows(slides), y.size(), found, Packs<S, 1>(y), Packs<S, 1>(x));
  });
  return true;
}

void CudaBackend::max_pool_gradient(const Slides& slides, View dx, View positions, View g) {
  expect_here({dx, positions, g});
  const auto* found = &element<int64_t>(positions.data);
  with_storage(g.dtype, [&]<class S> {
    max_gradient_as(*this, Windows(slides), dx.size(), found, Packs<S, 1>(dx), Packs<S, 1>(g));
  });
}

bool CudaBackend::sum_pool(const Slides& slides, bool transposed, View x, View y) {
  expect_here({x, y});
  if (sum_by_cudnn(*this, slides, transposed, x, y)) return true;
  const View to = transposed ? x : y, from = transposed ? y : x;
  floats(
      [&](auto*... arrays) {
        sum_pool_as(*this, Windows(slides), transposed, to.size(), arrays...);
      },
      to, from);
  return true;
}

}  // namespace sampan::nv
