// cuDNN sums symmetric windows. It has no adaptive ones, and does not tell where a maximum was, so
// the rest is done here.
#include "cuda/dnn.h"
#include "cuda/launch.cuh"

namespace sampan::nv {
namespace {

using Span = Slide::Span;
using Box = std::array<Span, 3>;

/// Calls `visit` with each position in `box`, within an array whose sizes are `size` of the slides.
template <class Visit>
DEVICE void each_in(const Box& box, const Slides& slides, int64_t Slide::* size, Visit visit) {
  for (int64_t d = box[0].begin; d < box[0].end; ++d) {
    for (int64_t h = box[1].begin; h < box[1].end; ++h) {
      for (int64_t w = box[2].begin; w < box[2].end; ++w)
        visit((d * slides[1].*size + h) * slides[2].*size + w);
    }
  }
}

/// The elements under the window of the output `i`, which this turns into the channel.
DEVICE Box under(const Slides& slides, int64_t& i) {
  Box box;
  for (int axis = 2; axis >= 0; i /= slides[axis--].count)
    box[axis] = slides[axis].span(i % slides[axis].count);
  return box;
}

/// The windows over the input `i`, which this turns into the channel.
DEVICE Box over(const Slides& slides, int64_t& i) {
  Box box;
  for (int axis = 2; axis >= 0; i /= slides[axis--].length) {
    const Slide& s = slides[axis];
    const int64_t position = i % s.length;
    const int64_t lead = position + s.before - s.size;
    const int64_t first = s.stride == Slide::kAdaptive ? position * s.count / s.length
                          : lead < 0                   ? 0
                                                       : lead / s.stride + 1;
    box[axis] = {first, first};
    while (box[axis].end < s.count && s.span(box[axis].end).begin <= position) ++box[axis].end;
  }
  return box;
}

template <class T>
void max_pool_as(CudaBackend& gpu, const Slides& slides, int64_t n, T* y, int64_t* positions,
                 const T* x) {
  each(gpu, n, [=, inputs = volume(slides, &Slide::length)] DEVICE(int64_t i) {
    int64_t channel = i, found = -1;
    T best = 0;
    const Box box = under(slides, channel);
    each_in(box, slides, &Slide::length, [&](int64_t position) {
      const T value = x[channel * inputs + position];
      if (found < 0 || (best == best && !(value <= best))) best = value, found = position;
    });
    y[i] = best;
    positions[i] = found;
  });
}

template <class T>
void max_gradient_as(CudaBackend& gpu, const Slides& slides, int64_t n, T* dx,
                     const int64_t* positions, const T* g) {
  each(gpu, n, [=, inputs = volume(slides, &Slide::length)] DEVICE(int64_t i) {
    int64_t channel = i;
    const Box box = over(slides, channel);
    const int64_t first = channel * volume(slides, &Slide::count), own = i - channel * inputs;
    T total = 0;
    each_in(box, slides, &Slide::count, [&](int64_t window) {
      if (positions[first + window] == own) total += g[first + window];
    });
    dx[i] = total;
  });
}

/// Each thread gathers the terms of one of the `n` elements of `to`.
template <class T>
void sum_pool_as(CudaBackend& gpu, const Slides& slides, bool transposed, int64_t n, T* to,
                 const T* from) {
  each(gpu, n, [=] DEVICE(int64_t i) {
    const auto size = transposed ? &Slide::count : &Slide::length;
    int64_t channel = i;
    const Box box = transposed ? over(slides, channel) : under(slides, channel);
    const T* terms = from + channel * volume(slides, size);
    double total = 0;
    each_in(box, slides, size, [&](int64_t position) { total += terms[position]; });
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
  auto* found = reinterpret_cast<int64_t*>(positions.data);
  floats([&](auto* out, auto* in) { max_pool_as(*this, slides, y.size(), out, found, in); }, y, x);
  return true;
}

void CudaBackend::max_pool_gradient(const Slides& slides, View dx, View positions, View g) {
  expect_here({positions});
  const auto* found = reinterpret_cast<int64_t*>(positions.data);
  floats([&](auto* out, auto* in) { max_gradient_as(*this, slides, dx.size(), out, found, in); },
         dx, g);
}

bool CudaBackend::sum_pool(const Slides& slides, bool transposed, View x, View y) {
  expect_here({x, y});
  if (sum_by_cudnn(*this, slides, transposed, x, y)) return true;
  const View to = transposed ? x : y, from = transposed ? y : x;
  floats([&](auto*... arrays) { sum_pool_as(*this, slides, transposed, to.size(), arrays...); }, to,
         from);
  return true;
}

}  // namespace sampan::nv
