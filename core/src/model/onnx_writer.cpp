#include <protozero/pbf_writer.hpp>

#include "backend/cpu/cpu.h"
#include "model/onnx.h"
#include "model/onnx_fields.h"
#include "ops/op.h"

namespace sampan::model {
namespace {

using protozero::pbf_writer;

constexpr std::string_view kSave = "onnx.save";
/// Smaller tensors stay in the model's file, where a runtime needs them to infer shapes.
constexpr int64_t kLeastExternal = 1024;

/// The oldest version of the format that may hold `opset`, which the most runtimes accept.
int64_t ir_version(int64_t opset) {
  return opset <= 18 ? 8 : opset <= 20 ? 9 : opset <= 22 ? 10 : std::min<int64_t>(opset - 12, 13);
}

void write_entry(pbf_writer& parent, uint32_t number, const std::string& key,
                 const std::string& value) {
  pbf_writer out(parent, number);
  out.add_string(field::entry::kKey, key);
  out.add_string(field::entry::kValue, value);
}

/// protozero drops a nested message that stays empty, but a 0-D shape and an open axis are such.
void write_shape(pbf_writer& type, const std::vector<Dim>& shape) {
  std::string axes;
  for (const Dim& dim : shape) {
    std::string axis;
    if (dim.size >= 0) {
      pbf_writer(axis).add_int64(field::dim::kSize, dim.size);
    } else if (!dim.name.empty()) {
      pbf_writer(axis).add_string(field::dim::kName, dim.name);
    }
    pbf_writer(axes).add_message(field::shape::kDim, axis);
  }
  type.add_message(field::tensor_type::kShape, axes);
}

void write_port(pbf_writer& graph, uint32_t number, const Port& port) {
  pbf_writer out(graph, number);
  out.add_string(field::port::kName, port.name);
  if (!port.dtype) return;
  pbf_writer type(out, field::port::kType);
  pbf_writer tensor(type, field::type::kTensor);
  tensor.add_int64(field::tensor_type::kDType, onnx_type(*port.dtype));
  if (port.shape) write_shape(tensor, *port.shape);
}

/// The start of a field of `length` bytes, which are not at hand.
std::string field_start(uint32_t number, int64_t length) {
  std::string start;
  protozero::add_varint_to_buffer(&start, number << 3 | 2);
  protozero::add_varint_to_buffer(&start, length);
  return start;
}

Tensor as_tensor(const std::string& bytes) {
  return Tensor::from_bytes(std::as_bytes(std::span(bytes)), {std::ssize(bytes)}, DType::UInt8);
}

int64_t bytes_in(const Tensors& pieces) {
  int64_t total = 0;
  for (const Tensor& x : pieces) total += x.size() * size_of(x.dtype());
  return total;
}

struct Writer {
  /// Where the large tensors go. If it is null, they go in the model.
  const std::string* external_name;
  Tensors external;
  int64_t external_bytes = 0;
  bool calls_sampan = false;

  /// The graph ends the model and its weights end the graph, so each can be a piece of its own.
  Tensors write_model(const Model& model) {
    using namespace field::model;
    std::string graph, head;
    pbf_writer graph_out(graph), out(head);
    write_graph(graph_out, model.graph);
    Tensors pieces{as_tensor(graph)};
    for (const auto& [name, x, is_buffer] : model.graph.initializers) {
      std::string start;
      pbf_writer tensor(start);
      const int64_t length = write_tensor_head(tensor, name, x) ? bytes_in({x}) : -1;
      if (length >= 0) start += field_start(field::tensor::kRaw, length);
      const int64_t whole = std::ssize(start) + std::max<int64_t>(length, 0);
      pieces.push_back(as_tensor(field_start(field::graph::kInitializer, whole) + start));
      if (length > 0) pieces.push_back(detach(x));
    }

    out.add_int64(kIrVersion, ir_version(model.opset));
    out.add_string(kProducer, "Sampan");
    const auto write_opset = [&](const char* domain, int64_t version) {
      pbf_writer opset(out, kOpset);
      opset.add_string(field::opset::kDomain, domain);
      opset.add_int64(field::opset::kVersion, version);
    };
    write_opset("", model.opset);
    if (calls_sampan) write_opset(kSampanDomain, 1);
    for (const auto& [key, value] : model.metadata) write_entry(out, kMetadata, key, value);
    pieces.insert(pieces.begin(), as_tensor(head + field_start(kGraph, bytes_in(pieces))));
    return pieces;
  }

  /// All but its initializers.
  void write_graph(pbf_writer& out, const Graph& graph) {
    using namespace field::graph;
    for (const Node& node : graph.nodes) write_node(out, node);
    out.add_string(kName, graph.name);
    for (const Port& port : graph.inputs) write_port(out, kInput, port);
    for (const Port& port : graph.outputs) write_port(out, kOutput, port);
  }

  void write_subgraph(pbf_writer& attribute, const Graph& graph) {
    pbf_writer out(attribute, field::attribute::kGraph);
    write_graph(out, graph);
    for (const Initializer& x : graph.initializers)
      write_tensor(out, field::graph::kInitializer, x.name, x.value);
  }

  void write_node(pbf_writer& graph, const Node& node) {
    using namespace field::node;
    pbf_writer out(graph, field::graph::kNode);
    for (const std::string& name : node.inputs) out.add_string(kInput, name);
    for (const std::string& name : node.outputs) out.add_string(kOutput, name);
    if (!node.name.empty()) out.add_string(kName, node.name);
    out.add_string(kOp, node.op);
    for (const auto& [name, value] : node.attributes) write_attribute(out, name, value);
    if (!node.domain.empty()) out.add_string(kDomain, node.domain);
    calls_sampan |= node.domain == kSampanDomain;
  }

  void write_attribute(pbf_writer& node, const std::string& name, const Attribute& value) {
    using namespace field::attribute;
    pbf_writer out(node, field::node::kAttribute);
    out.add_string(kName, name);
    if (const auto* x = std::get_if<int64_t>(&value)) out.add_int64(kInt, *x);
    if (const auto* x = std::get_if<double>(&value)) out.add_float(kFloat, static_cast<float>(*x));
    if (const auto* x = std::get_if<std::string>(&value)) out.add_string(kText, *x);
    if (const auto* x = std::get_if<Tensor>(&value)) write_tensor(out, kTensor, "", *x);
    if (const auto* x = std::get_if<Subgraph>(&value)) write_subgraph(out, **x);
    if (const auto* list = std::get_if<Ints>(&value)) {
      for (const int64_t x : *list) out.add_int64(kInts, x);
    }
    if (const auto* list = std::get_if<Floats>(&value)) {
      for (const double x : *list) out.add_float(kFloats, static_cast<float>(x));
    }
    if (const auto* list = std::get_if<Names>(&value)) {
      for (const std::string& x : *list) out.add_string(kTexts, x);
    }
    out.add_int64(kType, field::kAttributeFields[value.index()] - 1);
  }

  void write_tensor(pbf_writer& parent, uint32_t number, const std::string& name, const Tensor& x) {
    pbf_writer out(parent, number);
    if (!write_tensor_head(out, name, x)) return;
    const Tensor dense = contiguous(detach(x).cpu());
    out.add_bytes(field::tensor::kRaw, reinterpret_cast<const char*>(view_of(dense).data),
                  bytes_in({x}));
  }

  /// Writes all but the elements, and tells whether those must follow.
  bool write_tensor_head(pbf_writer& out, const std::string& name, const Tensor& x) {
    using namespace field::tensor;
    for (const int64_t size : x.shape()) out.add_int64(kDims, size);
    out.add_int64(kDType, onnx_type(x.dtype()));
    if (!name.empty()) out.add_string(kName, name);
    const int64_t length = bytes_in({x});
    if (external_name == nullptr || length < kLeastExternal) return true;
    write_entry(out, kExternal, "location", *external_name);
    write_entry(out, kExternal, "offset", std::to_string(external_bytes));
    write_entry(out, kExternal, "length", std::to_string(length));
    out.add_int64(kLocation, 1);
    external.push_back(detach(x));
    external_bytes += length;
    return false;
  }
};

}  // namespace

OnnxFiles write_onnx(const Model& model, const std::string& external_name, int64_t limit) {
  if (!model.unsupported.empty()) fail(kSave, "the model had ", model.unsupported[0]);
  const OnBackend host(cpu_backend());
  Writer apart{&external_name};
  const Tensors pieces = apart.write_model(model);
  const int64_t whole = bytes_in(pieces) + apart.external_bytes;
  if (whole <= limit) return {Writer{nullptr}.write_model(model), {}};
  require(!external_name.empty() && bytes_in(pieces) <= kLargestOnnx, kSave, "the model takes ",
          whole, " bytes, and one ONNX file holds at most ", limit);
  return {pieces, apart.external};
}

}  // namespace sampan::model
