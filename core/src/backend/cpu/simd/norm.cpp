// A channel at a time, so that all passes over it but the first find it in the cache.
#include <cmath>

#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

/// One channel of [batch, channels, elements]: a dense stretch in each image.
template <class T>
struct Channel {
  size_t start, length, step, end;
  double size;

  Channel(const View& x, size_t i)
      : start(i * x.shape[2]),
        length(x.shape[2]),
        step(x.shape[1] * length),
        end(x.shape[0] * step),
        size(static_cast<double>(x.shape[0] * x.shape[2])) {}

  double sum(auto f, const auto*... in) const {
    double total = 0;
    for (size_t i = start; i < end; i += step) {
      // The processor cannot foresee the leap to the next image.
      const size_t next = i + step < end ? i + step : i;
      total += sum_of<T>(length, [=](auto at) {
        (__builtin_prefetch(in + next + at.first), ...);
        return f(at.load(in + i)...);
      });
    }
    return total;
  }

  void fill(T* out, auto f, const auto*... in) const {
    for (size_t at = start; at < end; at += step) fill_with(out + at, length, f, in + at...);
  }
};

template <class T>
void each_channel(const View& x, const auto& visit) {
  // A short stretch costs as much as a longer one.
  const int64_t cost = 3 * x.shape[0] * x.shape[1] * (x.shape[2] + 16);
  each_range(x.shape[1], cost, [&](int64_t c, int64_t end) {
    for (; c < end; ++c) visit(c, Channel<T>(x, c));
  });
}

}  // namespace

void SimdBackend::norm(const Normalization& n, View y, View x, View bias) {
  const auto run = [&]<class T>(T* out, T* in, T* mean, T* variance, T* weight, T* shifts) {
    each_channel<T>(x, [&](int64_t c, const Channel<T>& channel) {
      if (n.measures) mean[c] = channel.sum(std::identity(), in) / channel.size;
      const T centre = mean[c];
      const auto spread = [=](auto v) { return (v - centre) * (v - centre); };
      if (n.measures) variance[c] = channel.sum(spread, in) / channel.size;
      const T scale = weight[c] / std::sqrt(variance[c] + n.epsilon), shift = shifts[c];
      channel.fill(out, [=](auto v) { return (v - centre) * scale + shift; }, in);
    });
  };
  with_floats(run, y, x, n.mean, n.variance, n.weight, bias);
}

void SimdBackend::norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                                View x) {
  const auto run = [&]<class T>(T* out, T* dscale, T* dshift, T* grads, T* in, T* mean, T* variance,
                                T* weight) {
    each_channel<T>(x, [&](int64_t c, const Channel<T>& channel) {
      const T centre = mean[c];
      const double inverse = 1 / std::sqrt(variance[c] + n.epsilon);
      const auto centred = [=](auto d, auto v) { return d * (v - centre); };
      dshift[c] = channel.sum(std::identity(), grads);
      dscale[c] = channel.sum(centred, grads, in) * inverse;
      const T scale = weight[c] * inverse, level = dshift[c] / channel.size,
              slope = dscale[c] * inverse / channel.size;
      const auto direct = [=](auto d) { return d * scale; };
      const auto whole = [=](auto d, auto v) { return (d - level - (v - centre) * slope) * scale; };
      n.measures ? channel.fill(out, whole, grads, in) : channel.fill(out, direct, grads);
    });
  };
  with_floats(run, dx, dweight, dbias, g, x, n.mean, n.variance, n.weight);
}

}  // namespace sampan
