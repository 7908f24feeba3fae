// Layer and group norm. One pass over the input finds both moments of each row, and one writes.
#include "cuda/sums.cuh"

namespace sampan::nv {
namespace {

/// The mean is kept in two parts, since a small spread would show the rounding of one.
template <class T>
struct Moments {
  T mean, rest, inverse;

  DEVICE T unit(T x) const { return (x - mean - rest) * inverse; }
};

struct Rows {
  Rows(const RowNormalization& n, View x)
      : count(x.shape[0]),
        elements(x.shape[2]),
        length(x.shape[1] * elements),
        channels(n.weight.size()) {}

  /// Which weight an element of the whole input takes.
  DEVICE int64_t channel(int64_t i) const { return i / elements % channels; }

  int64_t count, elements, length, channels;
};

template <class T>
void measure(CudaBackend& gpu, Rows rows, double epsilon, Moments<T>* moments, const T* x) {
  // Distances from a row's first element do not cancel as the elements themselves would.
  const Buffer sums(gpu, Shape{rows.count, 2}, DType::Float64);
  sum_pairs(gpu, sums, rows.length, true, [=] DEVICE(int64_t row, int64_t j) {
    const double distance = double{x[row * rows.length + j]} - x[row * rows.length];
    return Pair{distance, distance * distance};
  });
  each(gpu, rows.count, [=, totals = sums.data<Pair>()] DEVICE(int64_t row) {
    const double first = x[row * rows.length], offset = totals[row].first / rows.length;
    const double variance = totals[row].second / rows.length - offset * offset;
    const T mean = first + offset;
    moments[row] = {mean, static_cast<T>(first - mean + offset),
                    static_cast<T>(1 / std::sqrt((variance < 0 ? 0 : variance) + epsilon))};
  });
}

template <class T>
void row_norm_as(CudaBackend& gpu, Rows rows, double epsilon, T* y, const T* x, const T* weight,
                 const T* bias) {
  const Buffer room(gpu, rows.count * sizeof(Moments<T>));
  auto* moments = room.data<Moments<T>>();
  measure(gpu, rows, epsilon, moments, x);
  each(gpu, rows.count * rows.length, [=] DEVICE(int64_t i) {
    const int64_t c = rows.channel(i);
    y[i] = moments[i / rows.length].unit(x[i]) * weight[c] + bias[c];
  });
}

template <class T>
void row_gradient_as(CudaBackend& gpu, Rows rows, double epsilon, T* dx, T* dweight, T* dbias,
                     const T* g, const T* x, const T* weight) {
  const Buffer room(gpu, rows.count * sizeof(Moments<T>));
  auto* moments = room.data<Moments<T>>();
  measure(gpu, rows, epsilon, moments, x);

  const Buffer by_row(gpu, Shape{rows.count, 2}, DType::Float64);
  sum_pairs(gpu, by_row, rows.length, true, [=] DEVICE(int64_t row, int64_t j) {
    const int64_t i = row * rows.length + j;
    const T scaled = g[i] * weight[rows.channel(i)];
    return Pair{scaled, scaled * moments[row].unit(x[i])};
  });
  const int64_t size = rows.count * rows.length;
  each(gpu, size, [=, sums = by_row.data<Pair>()] DEVICE(int64_t i) {
    const int64_t row = i / rows.length;
    const T through = T(sums[row].first) + moments[row].unit(x[i]) * T(sums[row].second);
    dx[i] = (g[i] * weight[rows.channel(i)] - through / rows.length) * moments[row].inverse;
  });

  const Buffer by_channel(gpu, Shape{rows.channels, 2}, DType::Float64);
  const auto term = [=] DEVICE(int64_t c, int64_t j) {
    const int64_t i = (j / rows.elements * rows.channels + c) * rows.elements + j % rows.elements;
    return Pair{g[i] * moments[i / rows.length].unit(x[i]), g[i]};
  };
  sum_pairs(gpu, by_channel, size / rows.channels, rows.elements > 1, term);
  each(gpu, rows.channels, [=, sums = by_channel.data<Pair>()] DEVICE(int64_t c) {
    dweight[c] = sums[c].first, dbias[c] = sums[c].second;
  });
}

}  // namespace

bool CudaBackend::row_norm(const RowNormalization& n, View y, View x, View bias) {
  floats([&](auto*... arrays) { row_norm_as(*this, {n, x}, n.epsilon, arrays...); }, y, x, n.weight,
         bias);
  return true;
}

bool CudaBackend::row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias,
                                    View g, View x) {
  floats([&](auto*... arrays) { row_gradient_as(*this, {n, x}, n.epsilon, arrays...); }, dx,
         dweight, dbias, g, x, n.weight);
  return true;
}

}  // namespace sampan::nv
