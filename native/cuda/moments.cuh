// The mean and the variance of each group of a norm's input.
#pragma once

#include "cuda/packs.cuh"

namespace sampan::nv {

/// The packs that share a mean: a row, or a channel's stretch of each image. A team takes one part
/// of a group, which is short enough to stay in the cache between its passes.
struct Groups {
  struct Part {
    int64_t group, first, packs;
  };

  Groups(int64_t count, int64_t stretches, int64_t stretch)
      : count(count),
        packs(stretches * stretch),
        longest(std::min(packs, std::max<int64_t>(4096, packs / 1024))),
        stretch(stretch),
        parts((packs + longest - 1) / longest) {}

  DEVICE Part operator[](int64_t i) const {
    const int64_t first = i % parts * longest;
    return {i / parts, first, first + longest < packs ? longest : packs - first};
  }

  /// Where pack `i` of a part lies in the input.
  DEVICE int64_t at(const Part& part, int64_t i) const {
    const int64_t before = (part.first + i) / stretch;
    return (before * (count - 1) + part.group) * stretch.value() + part.first + i;
  }

  ANYWHERE bool are_whole() const { return parts.value() == 1; }
  int64_t teams() const { return count * parts.value(); }

  int64_t count, packs, longest;
  Divisor stretch, parts;
};

/// Several sums that are taken in one pass.
template <class T, int n>
struct Sums {
  T of[n];

  DEVICE Sums operator+(Sums other) const {
    for (int i = 0; i < n; ++i) other.of[i] += of[i];
    return other;
  }
};

template <class T>
struct Moments {
  /// The mean is kept in two parts, since a small spread would show the rounding of one.
  T mean, rest, variance;

  DEVICE T distance(T x) const { return x - mean - rest; }
};

/// Finds a group's moments: those given, or else those of its parts.
template <class Floats>
struct Measure {
  using T = typename Floats::Element;

  DEVICE Moments<T> operator()(Team team, const Groups::Part& part) const {
    if (mean != nullptr) return {mean[part.group], 0, variance[part.group]};
    return groups.are_whole() ? of_part(team, part) : joined(team, part.group);
  }

  DEVICE Moments<T> of_part(Team team, const Groups::Part& part) const {
    const auto around = [&](T centre) {
      return team.fold(part.packs, Sums<T, 2>{}, std::plus(), [&](int64_t i) {
        Sums<T, 2> sums{};
        for (const T element : x[groups.at(part, i)].at)
          sums = sums + Sums<T, 2>{element - centre, (element - centre) * (element - centre)};
        return sums;
      });
    };
    // Distances from the first element do not overflow as a sum of large ones would.
    const T n = part.packs * Floats::kWidth, first = x[groups.at(part, 0)].at[0];
    const T rough = first + around(first).of[0] / n;
    const Sums<T, 2> sums = around(rough);
    const T rest = sums.of[0] / n;
    return {rough, rest, fn::Maximum()(sums.of[1] / n - rest * rest, T(0))};
  }

  DEVICE Moments<T> joined(Team team, int64_t group) const {
    const int64_t first = group * groups.parts.value();
    const auto mean_of = [&](auto term) {
      return team.fold(groups.parts.value(), T(0), fn::Add(), [&](int64_t i) {
        return term(by_part[first + i]) * (T(groups[first + i].packs) / groups.packs);
      });
    };
    const T rough = by_part[first].mean;
    const T rest = mean_of([&](Moments<T> m) { return m.mean - rough + m.rest; });
    return {rough, rest, mean_of([&](Moments<T> m) {
              const T distance = m.mean - rough + m.rest - rest;
              return m.variance + distance * distance;
            })};
  }

  Groups groups;
  Floats x;
  const T *mean = nullptr, *variance = nullptr;
  Moments<T>* by_part = nullptr;
};

/// Measures each part in `room`, if `measure` will need that.
template <class Floats>
void measure_parts(CudaBackend& gpu, Measure<Floats>& measure, std::optional<Buffer>& room) {
  using Found = Moments<typename Floats::Element>;
  const Groups& groups = measure.groups;
  if (measure.mean != nullptr || groups.are_whole()) return;
  measure.by_part = room.emplace(gpu, groups.teams() * sizeof(Found)).template data<Found>();
  each_team(gpu, groups.teams(), groups.longest, [measure] DEVICE(Team team, int64_t i) {
    const Found found = measure.of_part(team, measure.groups[i]);
    if (team.leads()) measure.by_part[i] = found;
  });
}

}  // namespace sampan::nv
