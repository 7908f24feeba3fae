// A team takes a row, whose later passes then find it in the cache. cuDNN's logarithm adds the
// largest element to that of the sum, which loses the digits of a row far from zero.
#include "cuda/packs.cuh"

namespace sampan::nv {
namespace {

template <class Floats>
void softmax_as(CudaBackend& gpu, Floats y, Floats x, int64_t rows, int64_t length,
                bool logarithm) {
  using T = typename Floats::Element;
  const int64_t packs = length / Floats::kWidth;
  each_team(gpu, rows, packs, [=] DEVICE(Team team, int64_t row) {
    const auto fold = [&](auto f, T identity, auto term) {
      return team.fold(packs, identity, f, [&](int64_t i) {
        T total = identity;
        for (const T element : x[row * packs + i].at) total = f(total, term(element));
        return total;
      });
    };
    const T peak = fold(fn::Maximum(), fn::kLowest<T>, [](T element) { return element; });
    const T total = fold(fn::Add(), 0, [&](T element) { return std::exp(element - peak); });
    const T shift = std::log(total), scale = 1 / total;
    team.each(packs, [&](int64_t i) {
      const auto pack = x[row * packs + i];
      y.set(row * packs + i, [&](int j) {
        return logarithm ? pack.at[j] - peak - shift : std::exp(pack.at[j] - peak) * scale;
      });
    });
  });
}

}  // namespace

bool CudaBackend::softmax(View y, View x, bool logarithm) {
  expect_here({y, x});
  const int64_t length = x.shape.back(), rows = x.size() / length;
  with_packs(
      length, [&](auto... packs) { softmax_as(*this, packs..., rows, length, logarithm); }, y, x);
  return true;
}

}  // namespace sampan::nv
