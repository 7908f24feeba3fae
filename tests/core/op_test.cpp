// Every check of every op, driven by its record.
#include <set>

#include "op_checks.h"
#include "scalar_backend.h"

namespace sampan {
namespace {

TEST(Ops, EachHasARecord) {
  std::set<std::string> recorded;
  for (const RecordedCase& c : recorded_cases()) {
    recorded.insert({std::string(c.op->name), std::string(c.op->name) + "_"});
  }
  for (const Op& op : registry()) {
    EXPECT_TRUE(op.stateful || recorded.contains(std::string(op.name)))
        << op.name << " has no record";
  }
}

TEST(Ops, MatchTheRecordedValues) {
  for_each_case([](const auto& c) { expect_same(run(c, clone), c.result, c.slack); });
}

TEST(Ops, MatchThemOnStridedInputs) {
  for_each_case([](const auto& c) { expect_same(run(c, scattered), c.result, c.slack); });
}

TEST(Ops, MatchThemAndTheGradientsWithOnlyTheRequiredKernels) {
  for_each_case([](RecordedCase c) {
    const OnScalarBackend scalar;
    const auto moved = [](const Tensor& x) {
      return assign_index_(zeros(x.shape(), x.dtype()), {}, x);
    };
    for (Value& argument : c.arguments) argument = changed(argument, moved);
    expect_same(run(c, clone), c.result, c.slack);
    expect_recorded_gradients(c);
  });
}

TEST(Ops, MatchTheRecordedGradients) { for_each_case(expect_recorded_gradients); }

TEST(Ops, GradientsMatchFiniteDifferences) {
  for_each_case([](const RecordedCase& c) {
    if (c.differences) expect_differences_agree(objective_of(c), wide_inputs(c), c.conditioning);
  });
}

TEST(Ops, SecondDerivativesMatchFiniteDifferences) {
  for_each_case([](const RecordedCase& c) {
    if (!c.differences) return;
    // The square makes the gradient that reaches the op depend on the inputs too.
    const Objective slope = [&](const Tensors& inputs) {
      const auto squared = [&](const Tensors& x) { return square(objective_of(c)(x)); };
      const Tensors grads = gradients(squared, inputs, true);
      return weighted_sum(Values(grads.begin(), grads.end()));
    };
    expect_differences_agree(slope, wide_inputs(c), 10 * c.conditioning);
  });
}

TEST(Ops, InPlaceFormsMatchThePlainOnes) {
  for_each_case([](const RecordedCase& c) {
    const Op* in_place = find_op(std::string(c.op->name) + "_");
    if (in_place == nullptr) return;
    const Tensor *x = c.arguments[0].as<Tensor>(), *want = c.result.as<Tensor>();
    if (!x || !want || x->shape() != want->shape() || x->dtype() != want->dtype()) return;
    expect_same(run(c, scattered, in_place), c.result, c.slack);
    if (c.differences)
      expect_differences_agree(objective_of(c, in_place), wide_inputs(c), c.conditioning);
  });
}

}  // namespace
}  // namespace sampan
