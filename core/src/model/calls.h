// Nodes of Sampan's domain. One is named after an op, and has an attribute for each argument that
// was given. Its inputs are the tensors in those, and its outputs the tensors in the result.
#pragma once

#include <functional>

#include "calls/registry.h"
#include "model/graph.h"

namespace sampan::model {

/// The node for a call, as yet without outputs. `name_of` gives the value that a tensor is.
Node call_node(const Op& op, const Values& arguments,
               const std::function<std::string(const Tensor&)>& name_of);

/// The same for a call whose arguments are all values of the graph.
Node call_node(const std::string& op, Names inputs, Names outputs);

/// The op that a node calls. Null if there is none, or if it is not a function of its arguments.
const Op* called_op(const Node& node);

/// The arguments of that call, for these values of the node's inputs.
Values call_arguments(const Op& op, const Node& node, const Tensors& inputs);

/// The tensors in a call's result, in order. None gives an undefined one.
Tensors tensors_in(const Value& result);

}  // namespace sampan::model
