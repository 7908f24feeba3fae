// The arguments and results of a recorded call, in which stand-ins take the place of tensors.
#pragma once

#include <span>

#include "sampan/value.h"

namespace sampan::tracing {

/// A tensor of this shape that takes no memory.
Tensor stand_in(const Shape& shape, DType dtype);

/// The variable that a step's stand-in is for.
int64_t variable_of(const Tensor& like);

/// The tensors in nested lists.
Tensors tensors_of(const Value& value);

/// The items of a list. Anything else is a list of itself alone.
std::span<const Value> items_in(const Value& value);

Value map_tensors(const Value& value, const std::function<Tensor(const Tensor&)>& change);

/// Appends the parts of an index, with text parsed and with slices as lists.
void spell_out(const Value& key, Values& parts);

enum class Likeness : uint8_t { Same, OtherNumbers, Different };

Likeness compare(const Value& a, const Value& b);

}  // namespace sampan::tracing
