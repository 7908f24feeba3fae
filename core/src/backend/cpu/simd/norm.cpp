// A channel at a time, so that all passes over it but the first find it in the cache.
#include <cmath>

#include "backend/cpu/convert.h"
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

/// One row of a `RowNormalization`.
struct NormRow {
  NormRow(const RowNormalization& n, const View& x, size_t row)
      : parts(x.shape[1]),
        elements(x.shape[2]),
        start(row * parts * elements),
        first_weight(row * parts % n.weight.size()) {
    const int64_t shape[] = {1, x.shape[0], x.shape[1] * x.shape[2]};
    const Moments<float> m =
        Channel<float>({x.data, x.dtype, shape}, row).moments(&element<float>(x.data));
    centre = m.centre, rest = m.rest, inverse = 1 / std::sqrt(m.variance + n.epsilon);
  }

  Batch<float> unit(Batch<float> x) const { return (x - centre - rest) * inverse; }

  /// Calls `body(offset, length, weight, step)` for stretches of the row. A stretch has the weights
  /// from that one on if `step` is true, and otherwise that one alone.
  void each_stretch(const auto& body) const {
    if (elements == 1) return body(start, parts, first_weight, std::true_type());
    for (size_t j = 0; j < parts; ++j)
      body(start + j * elements, elements, first_weight + j, std::false_type());
  }

  size_t parts, elements, start, first_weight;
  float centre, rest, inverse;
};

Batch<float> weights_at(const auto& at, const float* weights, bool step) {
  return step ? at.load(weights) : Batch<float>(*weights);
}

}  // namespace

bool SimdBackend::row_norm(const RowNormalization& n, View y, View x, View bias) {
  if (x.dtype != DType::Float32) return false;
  float *out = &element<float>(y.data), *in = &element<float>(x.data);
  const float *weight = &element<float>(n.weight.data), *shift = &element<float>(bias.data);
  each_range(x.shape[0], 3 * x.size(), [&](int64_t i, int64_t end) {
    for (; i < end; ++i) {
      const NormRow row(n, x, i);
      row.each_stretch([=](size_t offset, size_t length, size_t w, auto step) {
        each_batch<float>(length, [=](auto at) {
          at.store(out + offset, row.unit(at.load(in + offset)) * weights_at(at, weight + w, step) +
                                     weights_at(at, shift + w, step));
        });
      });
    }
  });
  return true;
}

bool SimdBackend::row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias,
                                    View g, View x) {
  float *out = &element<float>(dx.data), *in = &element<float>(x.data);
  const float *weight = &element<float>(n.weight.data), *grads = &element<float>(g.data);
  // A few rows at a time add up the gradients of the weight and the bias, and `reduce` adds those.
  const int64_t size = n.weight.size(), rows = x.shape[0];
  const int64_t each = std::max<int64_t>(32 * size / x.shape[1], 1),
                blocks = (rows + each - 1) / each;
  const Scratch<float> partial(2 * blocks * size);
  std::fill_n(partial.data(), 2 * blocks * size, 0);
  const auto add_row = [&](const NormRow row, float* dscale, float* dshift) {
    double total = 0, moment = 0;
    row.each_stretch([&](size_t offset, size_t length, size_t w, auto step) {
      const auto d = [=](auto at) { return at.load(grads + offset); };
      const auto tilted = [=](auto at) { return d(at) * row.unit(at.load(in + offset)); };
      if constexpr (step) {
        total += sum_of<float>(length, [=](auto at) {
          at.store(dshift + w, at.load(dshift + w) + d(at));
          return d(at) * at.load(weight + w);
        });
        moment += sum_of<float>(length, [=](auto at) {
          const Batch<float> term = tilted(at);
          at.store(dscale + w, at.load(dscale + w) + term);
          return term * at.load(weight + w);
        });
      } else {
        const double plain = sum_of<float>(length, d), by_unit = sum_of<float>(length, tilted);
        dshift[w] += plain, dscale[w] += by_unit;
        total += plain * weight[w], moment += by_unit * weight[w];
      }
    });
    const float level = total / (row.parts * row.elements),
                slope = moment / (row.parts * row.elements);
    row.each_stretch([=](size_t offset, size_t length, size_t w, auto step) {
      each_batch<float>(length, [=](auto at) {
        const Batch<float> d = at.load(grads + offset) * weights_at(at, weight + w, step);
        at.store(out + offset, (d - level - row.unit(at.load(in + offset)) * slope) * row.inverse);
      });
    });
  };
  each_range(blocks, 6 * x.size(), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin * each; i < std::min(end * each, rows); ++i)
      add_row({n, x, static_cast<size_t>(i)}, partial.data() + i / each * size,
              partial.data() + (blocks + i / each) * size);
  });
  const int64_t all[] = {blocks, size}, one[] = {1, size}, strides[] = {size, 1};
  auto* sums = reinterpret_cast<std::byte*>(partial.data());
  for (const View& total : {dweight, dbias}) {
    reduce(fn::Add(), {total.data, x.dtype, one, strides}, {sums, x.dtype, all, strides});
    sums += blocks * size * sizeof(float);
  }
  return true;
}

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
  return run_fused(run, y, x, n.mean, n.variance, n.weight, bias);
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
  return run_fused(run, dx, dweight, dbias, g, x, n.mean, n.variance, n.weight);
}

}  // namespace sampan
