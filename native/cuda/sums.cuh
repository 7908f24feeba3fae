// Sums of terms that a kernel computes as it goes. They are added in a fixed order, in float64.
#pragma once

#include "cuda/launch.cuh"

namespace sampan::nv {

/// Among how many threads to share the `length` elements of each of `results`.
inline int64_t parts_for(int64_t results, int64_t length, bool are_neighbours) {
  // About as many as the largest GPUs hold at once.
  constexpr int64_t kThreads = 1 << 18, kWarp = 32;
  if (length <= 2 * kWarp) return 1;
  // Neighbouring threads must read neighbouring elements.
  const int64_t least = are_neighbours ? std::min(kWarp, length / 8) : 1;
  return std::clamp((kThreads - 1) / results + 1, least, length / 8);
}

struct alignas(16) Pair {
  double first, second;
};

/// Gives [results, 2] in `out`: for each result, the sum of the pairs `term(result, j)` over all j
/// below `length`. `are_neighbours` says whether j, and not the result, goes along memory.
template <class Term>
void sum_pairs(CudaBackend& gpu, View out, int64_t length, bool are_neighbours, Term term) {
  const int64_t results = out.shape[0], parts = parts_for(results, length, are_neighbours);
  const Buffer partial(gpu, Shape{results, parts, 2}, DType::Float64);
  each(gpu, results * parts, [=, sums = partial.data<Pair>()] DEVICE(int64_t i) {
    const int64_t result = are_neighbours ? i / parts : i % results;
    const int64_t part = are_neighbours ? i % parts : i / results;
    Pair total{};
    for (int64_t j = part; j < length; j += parts) {
      const Pair next = term(result, j);
      total.first += next.first, total.second += next.second;
    }
    sums[result * parts + part] = total;
  });
  gpu.reduce(fn::Add(), reshaped(out, {results, 1, 2}), partial);
}

}  // namespace sampan::nv
