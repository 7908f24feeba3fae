#include <protozero/pbf_writer.hpp>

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

struct Writer {
  /// Where the large tensors go. If it is null, they go in the model.
  const std::string* external_name;
  Tensors external;
  int64_t external_bytes = 0;
  bool calls_sampan = false;

  void write_model(std::string& bytes, const Model& model) {
    using namespace field::model;
    pbf_writer out(bytes);
    out.add_int64(kIrVersion, ir_version(model.opset));
    out.add_string(kProducer, "Sampan");
    write_graph(out, kGraph, model.graph);
    const auto write_opset = [&](const char* domain, int64_t version) {
      pbf_writer opset(out, kOpset);
      opset.add_string(field::opset::kDomain, domain);
      opset.add_int64(field::opset::kVersion, version);
    };
    write_opset("", model.opset);
    if (calls_sampan) write_opset(kSampanDomain, 1);
    for (const auto& [key, value] : model.metadata) write_entry(out, kMetadata, key, value);
  }

  void write_graph(pbf_writer& parent, uint32_t number, const Graph& graph) {
    using namespace field::graph;
    pbf_writer out(parent, number);
    for (const Node& node : graph.nodes) write_node(out, node);
    out.add_string(kName, graph.name);
    for (const Initializer& x : graph.initializers)
      write_tensor(out, kInitializer, x.name, x.value);
    for (const Port& port : graph.inputs) write_port(out, kInput, port);
    for (const Port& port : graph.outputs) write_port(out, kOutput, port);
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
    if (const auto* x = std::get_if<Subgraph>(&value)) write_graph(out, kGraph, **x);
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
    using namespace field::tensor;
    pbf_writer out(parent, number);
    for (const int64_t size : x.shape()) out.add_int64(kDims, size);
    out.add_int64(kDType, onnx_type(x.dtype()));
    if (!name.empty()) out.add_string(kName, name);
    const int64_t length = x.size() * size_of(x.dtype());
    if (external_name == nullptr || length < kLeastExternal) {
      const Tensor dense = contiguous(detach(x).cpu());
      out.add_bytes(kRaw, reinterpret_cast<const char*>(view_of(dense).data), length);
      return;
    }
    write_entry(out, kExternal, "location", *external_name);
    write_entry(out, kExternal, "offset", std::to_string(external_bytes));
    write_entry(out, kExternal, "length", std::to_string(length));
    out.add_int64(kLocation, 1);
    external.push_back(detach(x));
    external_bytes += length;
  }
};

}  // namespace

OnnxFiles write_onnx(const Model& model, const std::string& external_name, int64_t limit) {
  if (!model.unsupported.empty()) fail(kSave, "the model had ", model.unsupported[0]);
  // The form with external data is quick to write, and tells the size of the other.
  auto bytes = std::make_shared<std::string>();
  Writer apart{&external_name};
  apart.write_model(*bytes, model);
  const int64_t whole = std::ssize(*bytes) + apart.external_bytes;
  if (whole > limit) {
    require(!external_name.empty() && std::ssize(*bytes) <= kLargestOnnx, kSave, "the model takes ",
            whole, " bytes, and one ONNX file holds at most ", limit);
  } else if (!apart.external.empty()) {
    apart.external.clear();
    bytes->clear();
    bytes->reserve(whole);
    Writer{nullptr}.write_model(*bytes, model);
  }
  const auto memory = std::as_writable_bytes(std::span(*bytes));
  return {Tensor::borrow(memory, {std::ssize(memory)}, DType::UInt8, [bytes] {}), apart.external};
}

}  // namespace sampan::model
