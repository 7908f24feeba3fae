// The recorded cases at sizes that cross the staging buffer and are shared among threads.
#include <set>

#include "dice.h"
#include "op_checks.h"

namespace sampan {
namespace {

/// Twice the work below which a kernel keeps to one thread, and some more.
constexpr int64_t kElements = 140'000;

Tensor repeated(const Tensor& x, int64_t copies) {
  if (x.ndim() == 0) return x;
  Ints times(x.ndim(), 1);
  times[0] = copies;
  return tile(x, times);
}

/// Whether copies along axis 0, of every tensor or only of the first, give as many of the result.
bool gives_copies(const RecordedCase& c, int64_t copies, bool only_first, bool strided) {
  int met = 0;
  const Tensor got = run(c, [&](const Tensor& x) {
                       const Tensor large =
                           only_first && met++ > 0 ? clone(x) : repeated(x, copies);
                       return strided ? scattered(large) : large;
                     }).tensor();
  const Tensor want = repeated(c.result.tensor(), copies);
  if (got.shape() != want.shape() || got.dtype() != want.dtype()) return false;
  const double within = is_inexact(want.dtype()) ? 2 * tolerance(want.dtype()) * c.slack : 0;
  return allclose(got, want, within, within, true).item().integer() != 0;
}

/// Index arrays of different ranks broadcast against each other, so copies of all of them would
/// take quadratic work.
bool has_crossed_indices(const RecordedCase& c) {
  std::set<int64_t> ranks;
  changed(Values(c.arguments.begin() + 1, c.arguments.end()), [&](const Tensor& x) {
    if (is_integer(x) && x.ndim() > 0) ranks.insert(x.ndim());
    return x;
  });
  return ranks.size() > 1;
}

TEST(LargeInputs, ABatchOfCopiesGivesCopiesOfTheRecordedResult) {
  Dice dice;
  const auto& cases = recorded_cases();
  std::set<const Op*> done;
  for (const int64_t number : dice.permutation(std::ssize(cases))) {
    const RecordedCase& c = cases[number];
    const auto* want = c.result.as<Tensor>();
    if (done.contains(c.op) || !want || want->ndim() == 0 || want->size() == 0) continue;
    int64_t size = want->size();
    changed(c.arguments, [&](const Tensor& x) { return size = std::max(size, x.size()), x; });
    for (const bool only_first : {false, true}) {
      if (!only_first && !c.arguments.empty() && has_crossed_indices(c)) continue;
      // A few copies tell whether the op treats axis 0 as a batch.
      try {
        if (!gives_copies(c, 2, only_first, false) || !gives_copies(c, 7, only_first, false))
          continue;
      } catch (const Error&) {
        continue;
      }
      const bool strided = want->ndim() <= 2 && dice.between(0, 1) == 1;
      EXPECT_TRUE(gives_copies(c, kElements / size + 1, only_first, strided))
          << c.op->name << " at " << c.origin;
      done.insert(c.op);
      break;
    }
  }
  EXPECT_GE(std::ssize(done), std::ssize(cases) / 16);
}

TEST(LargeInputs, SumsOfEqualTermsDoNotDrift) {
  using enum DType;
  constexpr int64_t n = 1 << 18;
  const Tensor first = zeros({n}, Int64);
  for (const DType dtype : {Float32, Float16, BFloat16}) {
    const Tensor x = full({n}, 0.1, dtype), none = zeros({1}, dtype);
    const Tensor total = full({}, x.item({0}).real() * n, dtype);
    const Tensor table = to_tensor(zeros({1, 1}), dtype, false), lone = to_tensor(none, {}, false);
    embedding(first, table).backward(unsqueeze(x, 1));
    (lone * x).backward();
    int way = 0;
    for (const Tensor& got :
         {sum(x), index(cumsum(x), {-1}), index(sum(tile(unsqueeze(x, 1), {1, 2}), 0), {0}),
          dot(x, ones_like(x)), matmul(x, ones_like(x)), index_add(none, first, 0, x),
          scatter_add(none, 0, first, x), bincount(first, x), table.grad(), lone.grad()}) {
      EXPECT_TRUE(close(reshape(flatten(got), {}), total, 2 * tolerance(dtype))) << way++;
    }
  }
}

}  // namespace
}  // namespace sampan
