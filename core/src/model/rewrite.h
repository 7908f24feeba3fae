// Changes to a graph. Each takes one that `Program` has accepted.
#pragma once

#include <functional>

#include "model/graph.h"

namespace sampan::model {

/// Calls `visit` for `node`, and for every node in its subgraphs.
void for_each_within(const Node& node, const std::function<void(const Node&)>& visit);

/// Drops the nodes and initializers that the outputs do not need.
void prune(Graph& graph);

/// Makes these values the outputs, and prunes. Throws ValueError for a name that the graph lacks.
void cut(Graph& graph, const Names& outputs);

/// Replaces known runs of nodes with fewer, which have the same results and gradients.
void fuse(Graph& graph);

/// Makes each product with a stored matrix of floats a call of this op, with a weight of `bits`.
/// Tells whether there was any.
bool quantize(Graph& graph, int64_t bits);
inline constexpr char kQuantizedLinear[] = "quantized_linear";

struct Weight {
  std::string name;
  Tensor value;
  /// Otherwise it is a buffer, such as a running mean or a quantized matrix.
  bool is_parameter;
};

/// Takes the values out of those initializers that a layer should hold. Shapes, bounds and other
/// settings stay in the graph.
std::vector<Weight> take_weights(Graph& graph);

}  // namespace sampan::model
