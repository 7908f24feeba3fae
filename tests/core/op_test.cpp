// Every check of every op, driven by its record.
#include <algorithm>
#include <set>

#include "expect.h"
#include "recorded.h"
#include "scalar_backend.h"

namespace sampan {
namespace {

using Change = std::function<Tensor(const Tensor&)>;

Value changed(const Value& value, const Change& change) {
  if (const auto* x = value.as<Tensor>()) return change(*x);
  if (!value.as<Values>()) return value;
  Values items;
  for (const Value& item : *value.as<Values>()) items.push_back(changed(item, change));
  return items;
}

/// Runs a case on `change` of each of its tensors. An in-place op gives its first argument.
Value run(const RecordedCase& c, const Change& change, const Op* op = nullptr) {
  if (op == nullptr) op = c.op;
  Values arguments = c.arguments;
  for (const size_t position : c.order) arguments[position] = changed(arguments[position], change);
  seed(1);
  const Value result = (*op)(arguments);
  return op->name.ends_with('_') ? arguments[0] : result;
}

double tolerance(DType dtype) {
  switch (real_dtype(dtype)) {
    case DType::Float64:
      return 1e-11;
    case DType::Float32:
      return 2e-6;
    case DType::Float16:
      return 1e-3;
    default:
      return 8e-3;
  }
}

void expect_same(const Value& got, const Value& want, double conditioning) {
  ASSERT_EQ(got.held.index(), want.held.index()) << describe(got) << " for " << describe(want);
  if (const auto* x = want.as<Tensor>()) {
    EXPECT_TRUE(close(*got.as<Tensor>(), *x, tolerance(x->dtype()) * conditioning));
  } else if (const auto* number = want.as<Scalar>()) {
    EXPECT_EQ(got.as<Scalar>()->complex(), number->complex());
  } else if (const auto* items = want.as<Values>()) {
    ASSERT_EQ(got.as<Values>()->size(), items->size());
    for (size_t i = 0; i < items->size(); ++i)
      expect_same((*got.as<Values>())[i], (*items)[i], conditioning);
  }
}

void for_each_case(const std::function<void(const RecordedCase&)>& check) {
  for (const RecordedCase& c : recorded_cases()) {
    SCOPED_TRACE(std::string(c.op->name) + " at " + c.origin);
    EXPECT_NO_THROW(check(c));
  }
}

/// The same elements backwards in memory, with gaps, and with the axes in the opposite order.
Tensor scattered(const Tensor& x) {
  Ints reversed = all_axes(x.ndim());
  std::ranges::reverse(reversed);
  Shape doubled;
  for (const int64_t axis : reversed) doubled.push_back(2 * x.shape(axis));
  const Tensor spaced = index(zeros(doubled, x.dtype()), Values(x.ndim(), Slice{{}, {}, -2}));
  return assign_index_(transpose(spaced, reversed), {}, x);
}

bool is_wide(const Tensor& x) { return real_dtype(x.dtype()) == DType::Float64; }

/// A real number that depends on every wide tensor in `value`, under the recorder's weights.
Tensor weighted_sum(const Value& value) {
  Tensor total = zeros({}, DType::Float64);
  int k = 0;
  changed(value, [&](const Tensor& y) {
    const Tensor angles = arange(y.size(), {}, 1, DType::Float64) + ++k;
    if (is_wide(y))
      total = total + sum(real(flatten(y)) * cos(angles) + imag(flatten(y)) * sin(angles));
    return y;
  });
  return total;
}

/// A real function of a case's wide inputs.
using Objective = std::function<Tensor(const Tensors&)>;

Tensors wide_inputs(const RecordedCase& c) {
  Tensors inputs;
  for (const size_t position : c.order) {
    changed(c.arguments[position], [&](const Tensor& x) {
      if (is_wide(x)) inputs.push_back(to_tensor(x, {}, false));
      return x;
    });
  }
  return inputs;
}

Objective objective_of(const RecordedCase& c, const Op* op = nullptr) {
  return [&c, op](const Tensors& inputs) {
    auto next = inputs.begin();
    return weighted_sum(
        run(c, [&](const Tensor& x) { return clone(is_wide(x) ? *next++ : x); }, op));
  };
}

Tensors gradients(const Objective& f, const Tensors& inputs, bool create_graph = false) {
  Tensors grads = grad({f(inputs)}, inputs, {}, {}, create_graph, true, true);
  for (size_t i = 0; i < grads.size(); ++i) {
    if (!grads[i].defined()) grads[i] = zeros_like(inputs[i]);
  }
  return grads;
}

/// Compares the gradient with a central difference along a few random directions.
void expect_differences_agree(const Objective& f, const Tensors& inputs, double conditioning) {
  constexpr double kStep = 1e-6;
  const Tensors grads = gradients(f, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (const int direction : {2, 3}) {
      seed(direction);
      Tensor way = randn(inputs[i].shape(), DType::Float64);
      if (is_complex(inputs[i])) way = complex(way, randn(way.shape(), DType::Float64));
      const auto at = [&](double step) {
        Tensors moved = inputs;
        moved[i] = to_tensor(inputs[i] + way * step, {}, false);
        return f(moved);
      };
      EXPECT_TRUE(close(sum(real(conj(grads[i]) * way)), (at(kStep) - at(-kStep)) / (2 * kStep),
                        1e-6 * conditioning))
          << "input " << i;
    }
  }
}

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
  for_each_case([](const auto& c) { expect_same(run(c, clone), c.result, c.conditioning); });
}

TEST(Ops, MatchThemOnStridedInputs) {
  for_each_case([](const auto& c) { expect_same(run(c, scattered), c.result, c.conditioning); });
}

TEST(Ops, MatchThemOnTheScalarBackend) {
  for_each_case([](const auto& c) {
    const OnScalarBackend scalar;
    const auto moved = [](const Tensor& x) {
      return assign_index_(zeros(x.shape(), x.dtype()), {}, x);
    };
    expect_same(run(c, moved), c.result, c.conditioning);
  });
}

TEST(Ops, MatchTheRecordedGradients) {
  for_each_case([](const RecordedCase& c) {
    if (c.grads.empty()) return;
    const Tensors got = gradients(objective_of(c), wide_inputs(c));
    ASSERT_EQ(got.size(), c.grads.size());
    for (size_t i = 0; i < got.size(); ++i) {
      const Tensor* want = c.grads[i].as<Tensor>();
      expect_same(got[i], want != nullptr ? *want : zeros_like(got[i]), 10 * c.conditioning);
    }
  });
}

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
    expect_same(run(c, scattered, in_place), c.result, c.conditioning);
    if (c.differences)
      expect_differences_agree(objective_of(c, in_place), wide_inputs(c), c.conditioning);
  });
}

}  // namespace
}  // namespace sampan
