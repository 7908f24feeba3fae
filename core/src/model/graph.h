// The one form of a model. Its operators are ONNX's, and calls of Sampan's ops (see calls.h).
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sampan/tensor.h"

namespace sampan::model {

struct Activation;
struct Graph;
using Names = std::vector<std::string>;
using Floats = std::vector<double>;
using Subgraph = std::shared_ptr<const Graph>;

/// A file keeps a `double` as a float32, and a dtype as the `int64_t` from `onnx_type`.
using Attribute = std::variant<int64_t, double, std::string, Tensor, Subgraph, Ints, Floats, Names>;

struct Node {
  std::string op;
  /// The names of values. An empty one stands for an optional input or output that is left out.
  Names inputs, outputs;
  std::map<std::string, Attribute> attributes;
  /// Empty for ONNX's own operators.
  std::string domain;
  /// Only for messages.
  std::string name;
  /// What `fuse` has joined to it. A graph that is saved has none.
  const Activation* activation = nullptr;
};

/// The size of an axis, or -1 if it is open. An open axis may have a name, such as "batch".
struct Dim {
  int64_t size = -1;
  std::string name;
};

/// An input or an output of a graph. What a file does not say of it is empty.
struct Port {
  std::string name;
  std::optional<DType> dtype;
  std::optional<std::vector<Dim>> shape;
};

struct Initializer {
  std::string name;
  Tensor value;
  /// Whether it is known not to be learned. An ONNX file does not say.
  bool is_buffer = false;
};

/// Each value is defined once, before its first use. A subgraph also sees the values around it.
struct Graph {
  std::vector<Port> inputs, outputs;
  std::vector<Initializer> initializers;
  std::vector<Node> nodes;
  std::string name = "main";
};

struct Model {
  Graph graph;
  /// The version of ONNX's operators that the nodes follow.
  int64_t opset = 17;
  std::map<std::string, std::string> metadata;
  /// What its file had that a graph cannot hold. With any, a model can neither run nor be saved.
  Names unsupported;
};

/// The domain of the nodes that call Sampan's ops.
inline constexpr char kSampanDomain[] = "sampan";

}  // namespace sampan::model
