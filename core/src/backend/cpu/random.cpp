// Fills tensors with the numbers that Paddle draws on a CPU, in the order in which it draws them.
#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/pytorch_random.h"
#include "backend/cpu/twister.h"
#include "backend/variates.h"
#include "calls/dialect.h"

namespace sampan {
namespace {

Twister& engine() { return Twister::global(); }

/// Fills `out` in order, by calls of `draw(chunk, first, n)`.
template <class T>
void generate_chunks(View out, auto draw) {
  T chunk[kChunk];
  const Strip elements{out.data, out.dtype, size_of(out.dtype)};
  for (int64_t first = 0, total = out.size(); first < total; first += kChunk) {
    const auto n = static_cast<size_t>(std::min(kChunk, total - first));
    draw(chunk, first, n);
    convert(elements.from(first), Strip::of(chunk), n);
  }
}

/// Sets element `i` of `out` to `draw(i)`, in order.
void generate(View out, auto draw) {
  generate_chunks<decltype(draw(0))>(out, [&](auto* chunk, int64_t first, size_t n) {
    for (size_t i = 0; i < n; ++i) chunk[i] = draw(first + i);
  });
}

/// Sets each element to `f(bits)`, for the bits of one draw.
void generate_from_bits(View out, Twister& source, auto f) {
  generate_chunks<decltype(f(0))>(out, [&](auto* chunk, int64_t /*first*/, size_t n) {
    uint64_t bits[kChunk];
    source.fill(bits, n);
    std::transform(bits, bits + n, chunk, f);
  });
}

template <class T>
const T* elements(View dense) {
  return reinterpret_cast<const T*>(dense.data);
}

void fill(View out, draw::Uniform range) {
  std::optional<Twister> own;
  Twister& source = range.seed == 0 ? engine() : own.emplace(Twister::from_number(range.seed));
  with_precision_of(out, [&]<class T>() {
    const T low = static_cast<T>(range.low), high = static_cast<T>(range.high);
    generate_from_bits(out, source, [=](uint64_t bits) {
      return variate::unit_from<T>(bits) * (high - low) + low;
    });
  });
}

/// What `variate::Normals` gives. A round makes only as many tries as points are still needed, so
/// it takes no more from the engine either.
void fill(View out, draw::Normal normal) {
  with_precision_of(out, [&]<class T>() {
    using Point = variate::PolarPoint<T>;
    const T mean = static_cast<T>(normal.mean), std = static_cast<T>(normal.std);
    generate_chunks<T>(out, [&](T* chunk, int64_t /*first*/, size_t n) {
      uint64_t bits[kChunk];
      Point points[kChunk / 2];
      const size_t needed = (n + 1) / 2;
      for (size_t found = 0; found < needed;) {
        const size_t draws = 2 * (needed - found);
        engine().fill(bits, draws);
        std::transform(bits, bits + draws, chunk, [](uint64_t x) { return Point::coordinate(x); });
        for (size_t i = 0; i < draws; i += 2) {
          const Point point{chunk[i], chunk[i + 1]};
          points[found] = point;
          found += point.is_inside();
        }
      }
      for (size_t i = 0; i < needed; ++i) {
        const T scale = points[i].scale();
        chunk[2 * i] = points[i].y * scale * std + mean;
        chunk[2 * i + 1] = points[i].x * scale * std + mean;
      }
    });
  });
}

void fill(View out, draw::Integers range) {
  const uint64_t low = fn::bits(range.low), count = fn::bits(range.high) - low;
  generate_chunks<int64_t>(out, [&](int64_t* chunk, int64_t /*first*/, size_t n) {
    uint64_t bits[kChunk];
    for (size_t found = 0; found < n;) {
      const size_t draws = n - found;
      engine().fill(bits, draws);
      for (size_t i = 0; i < draws; ++i) {
        const uint64_t number = variate::try_below(bits[i], count);
        if (number != count) chunk[found++] = static_cast<int64_t>(low + number);
      }
    }
  });
}

void fill(View out, draw::Remainders range) {
  const uint64_t low = fn::bits(range.low), count = fn::bits(range.high) - low;
  const uint64_t used = count < (1 << 28) ? UINT32_MAX : UINT64_MAX;
  generate_from_bits(out, engine(), [=](uint64_t bits) {
    return static_cast<int64_t>(low + (bits & used) % count);
  });
}

/// `std::shuffle`, which takes the places of two neighbours from one draw.
void fill(View out, draw::Permutation /*permutation*/) {
  std::vector<int64_t> order(out.size());
  std::iota(order.begin(), order.end(), 0);
  size_t i = 1;
  if (!order.empty() && order.size() % 2 == 0)
    std::swap(order[i++], order[variate::below(engine(), 2)]);
  for (; i < order.size(); i += 2) {
    const uint64_t places = variate::below(engine(), uint64_t{i + 1} * (i + 2));
    std::swap(order[i], order[places / (i + 2)]);
    std::swap(order[i + 1], order[places % (i + 2)]);
  }
  generate(out, [&](int64_t place) { return order[place]; });
}

void fill(View out, draw::Poisson poisson) {
  with_precision_of(poisson.mean, [&]<class T>() {
    const T* mean = elements<T>(poisson.mean);
    generate(out, [&](int64_t i) { return variate::poisson(engine(), mean[i]); });
  });
}

void fill(View out, draw::Gamma gamma) {
  with_precision_of(gamma.shape, [&]<class T>() {
    const T* shape = elements<T>(gamma.shape);
    generate(out, [&](int64_t i) { return variate::gamma(engine(), shape[i]); });
  });
}

void fill(View out, draw::Binomial binomial) {
  with_precision_of(binomial.probability, [&]<class T>() {
    const T *n = elements<T>(binomial.trials), *p = elements<T>(binomial.probability);
    generate(out, [&](int64_t i) { return variate::binomial(engine(), n[i], p[i]); });
  });
}

/// Each draw is a point on the running sum of the weights that are left.
void fill(View out, draw::Categories categories) {
  const int64_t choices = categories.weights.shape.back(), samples = out.shape.back();
  with_precision_of(categories.weights, [&]<class T>() {
    std::vector<T> weights(choices);
    std::vector<double> sums(choices);
    generate(out, [&](int64_t i) {
      const bool starts_lane = i % samples == 0;
      if (starts_lane) {
        std::copy_n(elements<T>(categories.weights) + i / samples * choices, choices,
                    weights.begin());
      }
      if (starts_lane || !categories.replacement) {
        std::inclusive_scan(weights.begin(), weights.end(), sums.begin(), std::plus(), 0.0);
      }
      // A point above 0 never lands on a weight of 0.
      const double point = std::max(variate::unit<T>(engine()) * sums.back(),
                                    std::numeric_limits<double>::denorm_min());
      const int64_t choice = std::lower_bound(sums.begin(), sums.end() - 1, point) - sums.begin();
      weights[choice] = 0;
      return choice;
    });
  });
}

}  // namespace

void CpuBackend::seed(uint64_t seed) {
  if (in_pytorch()) return pytorch_random::seed(seed);
  engine() = Twister::from_sequence(seed);
}

RandomState CpuBackend::random_state() {
  return in_pytorch() ? pytorch_random::state() : engine().state;
}

void CpuBackend::set_random_state(const RandomState& state) {
  if (in_pytorch()) return pytorch_random::set_state(state);
  engine().state = state;
}

void CpuBackend::random(const Distribution& distribution, View out) {
  std::optional<Twister> before;
  if (in_pytorch()) {
    if (pytorch_random::fill(distribution, out)) return;
    // The rest are drawn Paddle's way, from a seed that PyTorch's engine gives.
    before = std::exchange(engine(), Twister::from_number(pytorch_random::bits()));
  }
  std::visit([&](auto chosen) { fill(out, chosen); }, distribution);
  if (before) engine() = *before;
}

}  // namespace sampan
