#include "op_checks.h"

#include <algorithm>

namespace sampan {

Value changed(const Value& value, const Change& change) {
  if (const auto* x = value.as<Tensor>()) return change(*x);
  if (!value.as<Values>()) return value;
  Values items;
  for (const Value& item : *value.as<Values>()) items.push_back(changed(item, change));
  return items;
}

Value run(const RecordedCase& c, const Change& change, const Op* op) {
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

Tensor scattered(const Tensor& x) {
  Ints reversed = all_axes(x.ndim());
  std::ranges::reverse(reversed);
  Shape doubled;
  for (const int64_t axis : reversed) doubled.push_back(2 * x.shape(axis));
  const Tensor spaced = index(zeros(doubled, x.dtype()), Values(x.ndim(), Slice{{}, {}, -2}));
  return assign_index_(transpose(spaced, reversed), {}, x);
}

bool is_wide(const Tensor& x) { return real_dtype(x.dtype()) == DType::Float64; }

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

Objective objective_of(const RecordedCase& c, const Op* op) {
  return [&c, op](const Tensors& inputs) {
    auto next = inputs.begin();
    return weighted_sum(
        run(c, [&](const Tensor& x) { return clone(is_wide(x) ? *next++ : x); }, op));
  };
}

Tensors gradients(const Objective& f, const Tensors& inputs, bool create_graph) {
  Tensors grads = grad({f(inputs)}, inputs, {}, {}, create_graph, true, true);
  for (size_t i = 0; i < grads.size(); ++i) {
    if (!grads[i].defined()) grads[i] = zeros_like(inputs[i]);
  }
  return grads;
}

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

void expect_recorded_gradients(const RecordedCase& c) {
  if (c.grads.empty()) return;
  const Tensors got = gradients(objective_of(c), wide_inputs(c));
  ASSERT_EQ(got.size(), c.grads.size());
  for (size_t i = 0; i < got.size(); ++i) {
    const Tensor* want = c.grads[i].as<Tensor>();
    expect_same(got[i], want != nullptr ? *want : zeros_like(got[i]), 10 * c.slack);
  }
}

}  // namespace sampan
