// Every op record on the GPU.
#include <set>

#include "op_checks.h"

namespace sampan {
namespace {

/// Where a GPU is right without giving what Paddle gave on a CPU.
enum class Freedom { None, Draws, Ties, Signs };

Freedom freedom_of(const RecordedCase& c) {
  static const std::set<std::string_view> with_vectors{"svd", "eig", "eigvals", "eigh"};
  if (with_vectors.contains(c.op->name)) return Freedom::Signs;
  const OnPlace host(CPUPlace());
  seed(1);
  const Tensor before = get_rng_state()[0];
  run(c, clone);
  if (!close(get_rng_state()[0], before) || c.op->name == "uniform" || c.op->name == "uniform_")
    return Freedom::Draws;
  return c.origin.starts_with("sort.") || c.origin.starts_with("quantile.") ? Freedom::Ties
                                                                            : Freedom::None;
}

/// What the CPU gives in Paddle 2's dialect, in which it too leaves equal elements as they came.
template <class Compute>
auto with_stable_ties(Compute compute) {
  const OnPlace host(CPUPlace());
  set_dialect(2);
  auto result = compute();
  set_dialect(3);
  return result;
}

void expect_at(const Value& result, Place place) {
  changed(result, [&](const Tensor& x) {
    EXPECT_EQ(x.place().name(), place.name());
    return x;
  });
}

void expect_record(const RecordedCase& c, const Change& change) {
  const Freedom freedom = freedom_of(c);
  const Value got = run(c, change);
  expect_at(got, CUDAPlace(0));
  if (freedom == Freedom::Ties)
    return expect_same(got, with_stable_ties([&] { return run(c, clone); }), c.conditioning);
  // GpuLinalg checks the vectors, and GpuRandom the draws.
  const auto comparable = [&](const Tensor& x) {
    if (freedom == Freedom::Signs) return sort(flatten(abs(x.cpu())));
    return freedom == Freedom::Draws ? zeros_like(x) : x;
  };
  expect_same(changed(got, comparable), changed(c.result, comparable), c.slack);
}

bool takes_tensors(const RecordedCase& c) {
  bool found = false;
  changed(c.arguments, [&](const Tensor& x) { return found = true, x; });
  return found;
}

/// The case with its tensors on the GPU.
RecordedCase moved(RecordedCase c) {
  for (Value& argument : c.arguments)
    argument = changed(argument, [](const Tensor& x) { return x.cuda(); });
  return c;
}

TEST(GpuOps, MatchTheRecordedValues) {
  for_each_case([](const auto& c) { expect_record(c, [](const Tensor& x) { return x.cuda(); }); });
}

TEST(GpuOps, MatchThemOnStridedInputs) {
  for_each_case([](const auto& c) { expect_record(c, scattered); });
}

TEST(GpuOps, MatchTheRecordedGradients) {
  for_each_case([](const RecordedCase& c) {
    if (c.grads.empty() && !c.differences) return;
    const RecordedCase there = moved(c);
    const Freedom freedom = freedom_of(c);
    if (freedom == Freedom::None && !c.grads.empty()) return expect_recorded_gradients(there);
    if (freedom == Freedom::Ties) {
      const auto of = [](const RecordedCase& which) {
        const Tensors grads = gradients(objective_of(which), wide_inputs(which));
        return Values(grads.begin(), grads.end());
      };
      return expect_same(of(there), with_stable_ties([&] { return of(c); }), 10 * c.conditioning);
    }
    if (c.differences)
      expect_differences_agree(objective_of(there), wide_inputs(there), c.conditioning);
  });
}

TEST(GpuOps, FollowTheirTensorsAwayFromTheDefaultPlace) {
  for_each_case([](const RecordedCase& c) {
    if (!takes_tensors(c)) return;
    const Value on_cpu = run(c, clone);
    expect_at(on_cpu, CPUPlace());
    expect_same(on_cpu, c.result, c.slack);
    const OnPlace host(CPUPlace());
    expect_record(c, [](const Tensor& x) { return x.cuda(); });
  });
}

TEST(GpuOps, TakeTensorsFromSeveralPlaces) {
  for_each_case([](const RecordedCase& c) {
    if (!takes_tensors(c) || c.op->name.ends_with('_')) return;
    int met = 0;
    const OnPlace host(CPUPlace());
    expect_record(c, [&](const Tensor& x) {
      return ++met % 3 == 1 ? x.pin_memory() : met % 3 == 2 ? clone(x) : x.cuda();
    });
  });
}

}  // namespace
}  // namespace sampan
