// ONNX's operators, each a row of a table in operators/ that says what it accepts and computes it
// with the ordinary ops.
//
// No attribute can be ignored by accident: one that the row lacks is refused when the model loads,
// and one that the row has and its function does not read is an error when the node runs.
#pragma once

#include <span>

#include "model/graph.h"
#include "ops/op.h"

namespace sampan::model {

/// The newest opset whose operators these follow.
inline constexpr int64_t kNewestOpset = 29;

/// A node's attribute, or the default for it.
struct Setting {
  std::string_view name;
  Attribute value;
};
using Settings = std::vector<Setting>;

/// A node as it runs.
class Step {
 public:
  using RunGraph = std::function<Tensors(const Graph&, const Tensors&)>;

  Step(const Node& node, const Settings& settings, int64_t opset, const RunGraph& run_graph)
      : node(node), opset(opset), run_graph(run_graph), settings_(settings) {}

  /// An input, which is undefined if it is left out.
  const Tensor& operator[](size_t position) const;
  bool has(size_t position) const { return (*this)[position].defined(); }
  bool wants(size_t output) const;

  /// Null if the attribute is left out and has no default.
  const Attribute* find(std::string_view name);
  int64_t integer(std::string_view name);
  int64_t integer(std::string_view name, int64_t otherwise);
  bool flag(std::string_view name) { return integer(name) != 0; }
  double real(std::string_view name);
  const std::string& text(std::string_view name);
  DType dtype(std::string_view name, DType otherwise = DType::Float32);
  const Graph& graph(std::string_view name);
  /// Empty if left out.
  Ints ints(std::string_view name);
  Ints ints_in(size_t input) const;
  /// A list that older opsets give as an attribute, and newer ones as an input.
  Ints ints(std::string_view name, size_t input);
  /// The attribute "axis", counted from the front of the first input.
  int64_t axis();

  /// Removes the first of `more`, for a function that put all of its outputs there.
  Tensor take_first();

  /// Throws ValueError, which says that the node needs `what`.
  void expect(bool ok, const char* what) const;
  void expect_all_read() const;

  const Node& node;
  const int64_t opset;
  const RunGraph& run_graph;
  Tensors inputs;
  /// The outputs after the first, which the function returns.
  Tensors more;

 private:
  const Settings& settings_;
  uint32_t read_ = 0;
};

struct Operator {
  using Function = Tensor (*)(Step&);
  using Unary = Tensor (*)(const Tensor&);
  using Binary = Tensor (*)(const Operand&, const Operand&);
  static constexpr uint8_t kAnyNumber = 0;

  constexpr Operator(const char* name, const char* inputs, const char* attributes, Function run,
                     uint8_t outputs = 1, uint8_t since = 1)
      : name(name),
        inputs(inputs),
        attributes(attributes),
        function(run),
        outputs(outputs),
        since(since) {}
  constexpr Operator(const char* name, Unary op) : name(name), inputs("x"), unary(op) {}
  /// With more than two `inputs`, it folds them from the left.
  constexpr Operator(const char* name, const char* inputs, Binary op)
      : name(name), inputs(inputs), binary(op) {}

  Tensor run(Step& step) const;
  /// The letter in `inputs` for this position, or 0 if there is no such input.
  char role(size_t position) const;

  const char* name;
  /// A letter for each: `x` may be learned, `b` is a statistic, and `k` is a setting. Those after
  /// `|` are optional, and `*` repeats the last.
  const char* inputs;
  /// Words such as `axis:i=0`. The type is i, f, s, t or g for an integer, a float, a string, a
  /// tensor or a graph, I, F or S for a list, and d for a dtype. Then comes `!` if it is required,
  /// `?` if it is optional, `=` and its default, or `~` if it does not affect the result. Choices
  /// such as `a|b` may follow any of these, and the first is then the default.
  const char* attributes = "";
  Function function = nullptr;
  Unary unary = nullptr;
  Binary binary = nullptr;
  /// The most that it gives.
  uint8_t outputs = 1;
  /// Before this opset the same name and attributes meant something else.
  uint8_t since = 1;
};

using Operators = std::span<const Operator>;
Operators control_operators(), creation_operators(), elementwise_operators(), index_operators(),
    layer_operators(), quantized_operators(), recurrent_operators(), reduce_operators(),
    resize_operators(), shape_operators(), window_operators();

/// Those that only `fuse` puts in a graph.
Operators fused_operators();
inline constexpr char kFusedDomain[] = "sampan.fused";
inline constexpr char kBatchNormAttributes[] =
    "epsilon:f=1e-5 momentum:f~ spatial:i~1 training_mode:i~0";

/// An operator of one input, which can follow a product within that node.
struct Activation {
  /// Writes over `product`, unless that wants a gradient.
  Tensor apply(Step& s, const Tensor& product) const;

  std::string_view op;
  fn::Unary functor;
};
/// Null if the operator is none.
const Activation* activation_named(std::string_view op);

/// Null if the node is not of an operator that Sampan has.
const Operator* operator_of(const Node& node);

/// Holds a node against its operator's row, and adds to `unsupported` whatever does not fit.
Settings settings_of(const Operator& op, const Node& node, int64_t opset, Names& unsupported);

/// `log_softmax`, but a probability that rounds to 1 keeps its distance from it, as ONNX asks.
Tensor log_probabilities(const Tensor& x, int64_t axis);

/// The softmax of `x` along the node's "axis".
Tensor probabilities(Step& s, const Tensor& x);

/// `layer_norm`, with a weight and a bias of any shapes that broadcast.
Tensor affine_layer_norm(const Tensor& x, const Shape& sizes, const Tensor& weight,
                         const Tensor& bias, double epsilon);

/// A convolution in the way of the node's attributes, which three operators share.
Tensor convolve(Step& s, const Tensor& x, const Tensor& weight, const Tensor& bias);
#define SAMPAN_CONV_ATTRIBUTES                                                            \
  "auto_pad:s=NOTSET|VALID|SAME_UPPER|SAME_LOWER dilations:I? group:i=1 kernel_shape:I? " \
  "pads:I? strides:I?"

}  // namespace sampan::model
