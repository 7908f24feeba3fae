// The ways to run a recorded case, and to judge what it gives.
#pragma once

#include "expect.h"
#include "recorded.h"

namespace sampan {

void for_each_case(const std::function<void(const RecordedCase&)>& check);

using Change = std::function<Tensor(const Tensor&)>;

Value changed(const Value& value, const Change& change);
/// The same elements backwards in memory, with gaps, and with the axes in the opposite order.
Tensor scattered(const Tensor& x);

/// Runs a case on `change` of each of its tensors. An in-place op gives its first argument.
Value run(const RecordedCase& c, const Change& change, const Op* op = nullptr);
/// The relative error that a result of this dtype may have.
double tolerance(DType dtype);
void expect_same(const Value& got, const Value& want, double conditioning);

/// A real function of a case's wide inputs: those of float64 or complex128.
using Objective = std::function<Tensor(const Tensors&)>;

Tensors wide_inputs(const RecordedCase& c);
/// A real number that depends on every wide tensor in `value`, under the recorder's weights.
Tensor weighted_sum(const Value& value);
Objective objective_of(const RecordedCase& c, const Op* op = nullptr);
Tensors gradients(const Objective& f, const Tensors& inputs, bool create_graph = false);

void expect_recorded_gradients(const RecordedCase& c);
/// Compares the gradient with a central difference along a few random directions.
void expect_differences_agree(const Objective& f, const Tensors& inputs, double conditioning);

}  // namespace sampan
