// A channel at a time, so that all passes over it but the first find it in the cache.
#include <cmath>

#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

/// The mean is `centre + rest`, which has more digits than a `T`.
template <class T>
struct Moments {
  T centre;
  double variance, rest = 0;

  /// Whether sums in `T` may have overflowed, or have erred by a visible part of the spread.
  bool are_unreliable() const {
    return !std::isfinite(static_cast<T>(variance)) || variance < 1e-3 * centre * centre;
  }
};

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
      // The hardware prefetcher does not follow the stride to the next image.
      const size_t next = i + step < end ? i + step : i;
      total += sum_of<T>(length, [=](auto at) {
        (__builtin_prefetch(in + next + at.first), ...);
        return f(at.load(in + i)...);
      });
    }
    return total;
  }

  /// In float64, and as distances from the first element, so that nothing cancels.
  Moments<T> precise_moments(const T* in) const {
    const auto mean_of = [&](auto f) {
      double total = 0;
      for (size_t at = start; at < end; at += step) {
        for (size_t i = 0; i < length; ++i) total += f(double{in[at + i]} - in[start]);
      }
      return total / size;
    };
    const double offset = mean_of(std::identity());
    const T centre = in[start] + offset;
    return {centre, mean_of([=](double d) { return (d - offset) * (d - offset); }),
            (double{in[start]} - centre) + offset};
  }

  Moments<T> moments(const T* in) const {
    const T centre = sum(std::identity(), in) / size;
    const T variance = sum([=](auto v) { return (v - centre) * (v - centre); }, in) / size;
    const Moments<T> quick{centre, variance};
    return quick.are_unreliable() ? precise_moments(in) : quick;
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

bool SimdBackend::norm(const Normalization& n, View y, View x, View bias) {
  const auto run = [&]<class T>(T* out, T* in, T* mean, T* variance, T* weight, T* shifts) {
    each_channel<T>(x, [&](int64_t c, const Channel<T>& channel) {
      const Moments<T> m = n.measures ? channel.moments(in) : Moments<T>{mean[c], variance[c]};
      if (n.measures) mean[c] = m.centre, variance[c] = m.variance;
      const T centre = m.centre, scale = weight[c] / std::sqrt(m.variance + n.epsilon);
      const T shift = shifts[c] - m.rest * scale;
      channel.fill(out, [=](auto v) { return (v - centre) * scale + shift; }, in);
    });
  };
  with_floats(run, y, x, n.mean, n.variance, n.weight, bias);
  return true;
}

bool SimdBackend::norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                                View x) {
  const auto run = [&]<class T>(T* out, T* dscale, T* dshift, T* grads, T* in, T* mean, T* variance,
                                T* weight) {
    each_channel<T>(x, [&](int64_t c, const Channel<T>& channel) {
      Moments<T> m{mean[c], variance[c]};
      if (n.measures && m.are_unreliable()) m = channel.precise_moments(in);
      const T centre = m.centre;
      const double inverse = 1 / std::sqrt(m.variance + n.epsilon);
      const auto centred = [=](auto d, auto v) { return d * (v - centre); };
      dshift[c] = channel.sum(std::identity(), grads);
      dscale[c] = (channel.sum(centred, grads, in) - m.rest * dshift[c]) * inverse;
      const T scale = weight[c] * inverse, slope = dscale[c] * inverse / channel.size,
              level = dshift[c] / channel.size - m.rest * slope;
      const auto direct = [=](auto d) { return d * scale; };
      const auto whole = [=](auto d, auto v) { return (d - level - (v - centre) * slope) * scale; };
      n.measures ? channel.fill(out, whole, grads, in) : channel.fill(out, direct, grads);
    });
  };
  with_floats(run, dx, dweight, dbias, g, x, n.mean, n.variance, n.weight);
  return true;
}

}  // namespace sampan
