// Batch, layer and group norm, which differ only in the elements that share a mean.
#include "cuda/moments.cuh"

namespace sampan::nv {
namespace {

template <class T>
T* elements_of(View x) {
  return &element<T>(x.data);
}

/// A norm's input of 3 axes. A weight is for one stretch along the last.
template <class Floats>
struct Norm {
  using T = typename Floats::Element;
  static constexpr int kWidth = Floats::kWidth;

  Norm(const Groups& groups, View input, View weight, double epsilon)
      : measure{groups, Floats(input)},
        elements(input.shape[2]),
        channels(weight.size()),
        weight(elements_of<T>(weight)),
        epsilon(epsilon) {}

  /// What a vector holds for each element of the pack `i`.
  DEVICE Pack<T, kWidth> spread(const T* vector, int64_t i) const {
    const T* first = vector + i * kWidth / elements % channels;
    Pack<T, kWidth> pack;
    for (int j = 0; j < kWidth; ++j) pack.at[j] = first[elements.value() == 1 ? j : 0];
    return pack;
  }

  DEVICE T inverse(const Moments<T>& m) const { return 1 / std::sqrt(m.variance + epsilon); }

  Measure<Floats> measure;
  Divisor elements, channels;
  const T* weight;
  T epsilon;
};

template <class Floats>
Norm<Floats> by_channels(const Normalization& n, View x, bool knows_moments) {
  using T = typename Floats::Element;
  Norm<Floats> norm({x.shape[1], x.shape[0], x.shape[2] / Floats::kWidth}, x, n.weight, n.epsilon);
  if (knows_moments)
    norm.measure.mean = elements_of<T>(n.mean), norm.measure.variance = elements_of<T>(n.variance);
  return norm;
}

template <class Floats>
Norm<Floats> by_rows(const RowNormalization& n, View x) {
  return {{x.shape[0], 1, x.shape[1] * x.shape[2] / Floats::kWidth}, x, n.weight, n.epsilon};
}

/// A pack may hold the elements of one weight, or if each has one, those of several.
int64_t packed_length(View rows) { return rows.shape[2] > 1 ? rows.shape[2] : rows.shape[1]; }

/// It also writes each group's `mean` and `variance`, unless those are null.
template <class Floats, class T>
void normalize(CudaBackend& gpu, Norm<Floats> norm, Floats y, const T* bias, T* mean, T* variance) {
  std::optional<Buffer> room;
  measure_parts(gpu, norm.measure, room);
  each_team(gpu, norm.measure.groups.teams(), norm.measure.groups.longest,
            [=] DEVICE(Team team, int64_t i) {
              const Groups::Part part = norm.measure.groups[i];
              const Moments<T> m = norm.measure(team, part);
              if (mean != nullptr && part.first == 0 && team.leads())
                mean[part.group] = m.mean + m.rest, variance[part.group] = m.variance;
              const T inverse = norm.inverse(m);
              team.each(part.packs, [&](int64_t next) {
                const int64_t at = norm.measure.groups.at(part, next);
                const auto x = norm.measure.x[at], scale = norm.spread(norm.weight, at),
                           shift = norm.spread(bias, at);
                y.set(at, [&](int j) {
                  return m.distance(x.at[j]) * inverse * scale.at[j] + shift.at[j];
                });
              });
            });
}

template <class Floats>
struct Gradient {
  using T = typename Floats::Element;

  /// The sums of the gradient by the standardised input, of its products with the distances from
  /// the mean, and of those distances. A channel's one weight is left out.
  DEVICE Sums<T, 3> sums(Team team, const Groups::Part& part, const Moments<T>& m) const {
    return team.fold(part.packs, Sums<T, 3>{}, std::plus(), [&](int64_t i) {
      const int64_t at = norm.measure.groups.at(part, i);
      const auto x = norm.measure.x[at], grads = g[at], scale = norm.spread(norm.weight, at);
      Sums<T, 3> total{};
      for (int j = 0; j < Floats::kWidth; ++j) {
        const T scaled = is_by_channel() ? grads.at[j] : grads.at[j] * scale.at[j];
        total = total + Sums<T, 3>{scaled, scaled * m.distance(x.at[j]), m.distance(x.at[j])};
      }
      return total;
    });
  }

  DEVICE void operator()(Team team, int64_t i) const {
    const Groups& groups = norm.measure.groups;
    const Groups::Part part = groups[i];
    Moments<T> m = norm.measure(team, part);
    const auto of_part = [&](int64_t p) { return by_part[part.group * groups.parts.value() + p]; };
    const Sums<T, 3> total =
        groups.are_whole() ? sums(team, part, m)
                           : team.fold(groups.parts.value(), Sums<T, 3>{}, std::plus(), of_part);
    const T n = groups.packs * Floats::kWidth, inverse = norm.inverse(m);
    // A batch's mean was rounded when it was saved.
    const T rest = measures ? total.of[2] / n : 0;
    const T plain = total.of[0],
            by_unit = (measures ? total.of[1] - rest * plain : total.of[1]) * inverse;
    m.rest += rest;
    if (part.first == 0 && team.leads()) {
      is_by_channel() ? void((dweight[part.group] = by_unit, dbias[part.group] = plain))
                      : void(found[part.group] = m);
    }
    const T shift = plain / n, slope = by_unit / n * inverse;
    team.each(part.packs, [&](int64_t next) {
      const int64_t at = groups.at(part, next);
      const auto x = norm.measure.x[at], grads = g[at], scale = norm.spread(norm.weight, at);
      dx.set(at, [&](int j) {
        const T through = measures ? shift + m.distance(x.at[j]) * slope : 0;
        return inverse * (is_by_channel() ? (grads.at[j] - through) * scale.at[j]
                                          : grads.at[j] * scale.at[j] - through);
      });
    });
  }

  DEVICE bool is_by_channel() const { return found == nullptr; }

  Norm<Floats> norm;
  Floats dx, g;
  bool measures;
  /// Where channels put their two other gradients, and rows their moments.
  T *dweight, *dbias;
  Moments<T>* found = nullptr;
  Sums<T, 3>* by_part = nullptr;
};

template <class Floats>
void differentiate(CudaBackend& gpu, Gradient<Floats> d) {
  using Partial = Sums<typename Floats::Element, 3>;
  const Groups& groups = d.norm.measure.groups;
  std::optional<Buffer> moments, sums;
  measure_parts(gpu, d.norm.measure, moments);
  if (!groups.are_whole()) {
    d.by_part = sums.emplace(gpu, groups.teams() * sizeof(Partial)).template data<Partial>();
    each_team(gpu, groups.teams(), groups.longest, [d] DEVICE(Team team, int64_t i) {
      const Groups::Part part = d.norm.measure.groups[i];
      const Partial total = d.sums(team, part, d.norm.measure(team, part));
      if (team.leads()) d.by_part[i] = total;
    });
  }
  each_team(gpu, groups.teams(), groups.longest, d);
}

/// The gradients of the weight and the bias of rows, which first add up within parts of the batch.
template <class Floats>
void sum_over_rows(CudaBackend& gpu, Gradient<Floats> d, View dweight, View dbias) {
  using T = typename Floats::Element;
  constexpr int width = Floats::kWidth;
  const Divisor row(d.norm.measure.groups.packs);
  const int64_t channels = dweight.size(), elements = d.norm.elements.value();
  const int64_t item = channels * elements / width,
                items = d.norm.measure.groups.count * row.value() / item;
  const int64_t parts = elements > 1 ? items : column_parts(items, item);
  const Buffer partial(gpu, Shape{2, parts, channels}, kDType<T>);
  T *by_weight = partial.data<T>(), *by_bias = by_weight + parts * channels;
  if (elements > 1) {
    const int64_t packs = elements / width;
    each_team(gpu, parts * channels, packs, [=] DEVICE(Team team, int64_t i) {
      const Moments<T> m = d.found[i * packs / row];
      const auto total = team.fold(packs, Sums<T, 2>{}, std::plus(), [&](int64_t next) {
        const auto x = d.norm.measure.x[i * packs + next], g = d.g[i * packs + next];
        Sums<T, 2> sums{};
        for (int j = 0; j < width; ++j)
          sums = sums + Sums<T, 2>{g.at[j] * m.distance(x.at[j]), g.at[j]};
        return sums;
      });
      if (team.leads()) by_weight[i] = total.of[0] * d.norm.inverse(m), by_bias[i] = total.of[1];
    });
  } else {
    each(gpu, parts * item, [=] DEVICE(int64_t i) {
      Sums<T, 2> sums[width] = {};
      for (int64_t at = i; at < items * item; at += parts * item) {
        const auto x = d.norm.measure.x[at], g = d.g[at];
        const Moments<T> m = d.found[at / row];
        const T inverse = d.norm.inverse(m);
        for (int j = 0; j < width; ++j)
          sums[j] = sums[j] + Sums<T, 2>{g.at[j] * m.distance(x.at[j]) * inverse, g.at[j]};
      }
      for (int j = 0; j < width; ++j)
        by_weight[i * width + j] = sums[j].of[0], by_bias[i * width + j] = sums[j].of[1];
    });
  }
  for (int64_t i = 0; const View& out : {dweight, dbias})
    gpu.reduce(fn::Add(), reshaped(out, {1, 1, channels}), sliced(partial, 0, i++, 1));
}

}  // namespace

bool CudaBackend::norm(const Normalization& n, View y, View x, View bias) {
  expect_here({n.mean, n.variance, n.weight, y, x, bias});
  const auto run = [&]<class Floats>(Floats out, Floats /*x*/) {
    using T = typename Floats::Element;
    normalize(*this, by_channels<Floats>(n, x, !n.measures), out, elements_of<T>(bias),
              n.measures ? elements_of<T>(n.mean) : nullptr, elements_of<T>(n.variance));
  };
  with_packs(x.shape[2], run, y, x);
  return true;
}

bool CudaBackend::norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                                View x) {
  expect_here({n.mean, n.variance, n.weight, dx, dweight, dbias, g, x});
  const auto run = [&]<class Floats>(Floats out, Floats grads, Floats /*x*/) {
    using T = typename Floats::Element;
    differentiate<Floats>(*this, {by_channels<Floats>(n, x, true), out, grads, n.measures,
                                  elements_of<T>(dweight), elements_of<T>(dbias)});
  };
  with_packs(x.shape[2], run, dx, g, x);
  return true;
}

bool CudaBackend::row_norm(const RowNormalization& n, View y, View x, View bias) {
  expect_here({n.weight, y, x, bias});
  const auto run = [&]<class Floats>(Floats out, Floats /*x*/) {
    using T = typename Floats::Element;
    normalize<Floats, T>(*this, by_rows<Floats>(n, x), out, elements_of<T>(bias), nullptr, nullptr);
  };
  with_packs(packed_length(x), run, y, x);
  return true;
}

bool CudaBackend::row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias,
                                    View g, View x) {
  expect_here({n.weight, dx, dweight, dbias, g, x});
  const auto run = [&]<class Floats>(Floats out, Floats grads, Floats /*x*/) {
    using Found = Moments<typename Floats::Element>;
    const Buffer room(*this, x.shape[0] * sizeof(Found));
    const Gradient<Floats> d{by_rows<Floats>(n, x), out, grads, true, nullptr, nullptr,
                             room.data<Found>()};
    differentiate(*this, d);
    sum_over_rows(*this, d, dweight, dbias);
  };
  with_packs(packed_length(x), run, dx, g, x);
  return true;
}

}  // namespace sampan::nv
