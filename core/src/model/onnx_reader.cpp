#include <charconv>
#include <cstring>

#include "model/in_place.h"
#include "model/onnx.h"
#include "model/onnx_fields.h"
#include "model/protobuf.h"
#include "ops/op.h"

namespace sampan::model {
namespace {

constexpr std::string_view kLoad = "onnx.load";
constexpr int kDeepestGraph = 32;
/// Two bytes of a file can make a node, which takes a hundred times as much memory.
constexpr int64_t kMostParts = 4'000'000;

void read_entry(std::string_view bytes, std::map<std::string, std::string>& entries) {
  std::string key, value;
  for (Message m(bytes); m.next();) {
    if (m.is(field::entry::kKey)) key = m.text();
    if (m.is(field::entry::kValue)) value = m.text();
  }
  entries[key] = value;
}

bool stays_in_folder(std::string location) {
  std::ranges::replace(location, '\\', '/');
  return !location.empty() && location[0] != '/' &&
         location.find_first_of(std::string_view(":\0", 2)) == std::string::npos &&
         ("/" + location + "/").find("/../") == std::string::npos;
}

/// The fields of a tensor, before they are checked against each other.
struct StoredTensor {
  std::string name;
  Shape shape;
  int64_t type = 0;
  bool is_external = false;
  std::map<std::string, std::string> external;
  /// Its elements are in one of these three.
  std::string_view raw;
  std::string floats;
  Ints integers;

  [[noreturn]] void refuse(const std::string& reason) const {
    fail(kLoad, "the tensor \"", name, "\" ", reason);
  }

  int64_t external_number(const char* key, int64_t otherwise) {
    const std::string& text = external[key];
    if (text.empty()) return otherwise;
    int64_t number = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number < 0)
      refuse(sentence({"has the ", key, " \"", text, "\""}));
    return number;
  }

  const std::string& location() {
    const std::string& path = external["location"];
    if (!stays_in_folder(path))
      refuse("is in \"" + path + "\", which is not within the model's folder");
    return path;
  }

  /// `message` is the part of `file` that has its fields.
  Tensor elements(DType dtype, const FileBytes& file, std::string_view message,
                  const ReadExternal& read_external) {
    check_shape(kLoad, shape);
    const int64_t width = size_of(dtype), length = count(shape) * width;
    if (!floats.empty()) raw = floats.insert(0, raw);
    // Narrow integers, and the bits of 16-bit floats, are stored as wide ones.
    const int64_t found = is_external        ? external_number("length", length)
                          : integers.empty() ? std::ssize(raw)
                                             : std::ssize(integers) * width;
    if (found != length || (!integers.empty() && dtype > DType::BFloat16)) {
      refuse(sentence({"of ", dtype, " ", shape, " needs ", length, " bytes, and has ", found}));
    }
    if (is_external) {
      if (!read_external) refuse("is in the file \"" + location() + "\", which was not given");
      const FileBytes part(read_external(location(), external_number("offset", 0), length));
      if (std::ssize(part.text()) != length)
        refuse("reaches past the end of \"" + location() + "\"");
      return part.take(part.text(), 0, shape, dtype);
    }
    if (floats.empty() && integers.empty() && length > 0)
      return file.take(raw, raw.data() - message.data(), shape, dtype);
    floats.resize(length);
    for (size_t i = 0; i < integers.size(); ++i)
      std::memcpy(&floats[i * width], &integers[i], width);
    // A byte other than 0 or 1 is not a valid bool.
    const DType bits = dtype == DType::Bool ? DType::UInt8 : dtype;
    return astype(Tensor::from_bytes(std::as_bytes(std::span(floats)), shape, bits), dtype);
  }
};

class Reader {
 public:
  /// With `locations`, it reads no tensor's elements, and lists the files that hold some.
  Reader(const Tensor& bytes, const ReadExternal& read_external, Names* locations = nullptr)
      : format_(file_format(bytes)),
        file_(bytes),
        read_external_(read_external),
        locations_(locations) {}

  Model read() {
    require(!file_.text().empty(), kLoad, "the file is empty");
    // A model starts with its first field, the version of the format.
    const bool starts_well = file_.text()[0] == field::model::kIrVersion << 3;
    require(starts_well || format_.empty(), kLoad, "this is not an ONNX model, but ", format_);
    try {
      read_model(file_.text());
    } catch (const protozero::exception&) {
      fail(kLoad, starts_well ? "the file is truncated or damaged" : "this is not an ONNX model");
    }
    return std::move(model_);
  }

 private:
  void read_model(std::string_view bytes) {
    std::string_view main;
    model_.opset = 0;
    for (Message m(bytes); m.next();) {
      if (m.is(field::model::kGraph)) main = m.bytes();
      if (m.is(field::model::kMetadata)) read_entry(part(m), model_.metadata);
      if (m.is(field::model::kOpset)) read_opset(m.bytes());
    }
    require(!main.empty(), kLoad, "this is not an ONNX model: it has no graph");
    require(has_opset_, kLoad, "the file is truncated or damaged: it names no opset");
    read_graph(main, model_.graph, 0);
  }

  std::string_view part(Message& m) {
    require(++parts_ <= kMostParts, kLoad, "the model has more than ", kMostParts, " parts");
    return m.bytes();
  }

  void lacks(const std::string& what) { model_.unsupported.push_back(what); }

  std::optional<DType> dtype(int64_t type) {
    const auto found = dtype_of_onnx(type);
    if (!found) lacks("tensors of " + onnx_type_name(type));
    return found;
  }

  void read_opset(std::string_view bytes) {
    std::string_view domain;
    int64_t version = 0;
    for (Message m(bytes); m.next();) {
      if (m.is(field::opset::kDomain)) domain = m.bytes();
      if (m.is(field::opset::kVersion)) version = m.integer();
    }
    if (domain.empty() || domain == "ai.onnx") model_.opset = version;
    has_opset_ = true;
  }

  void read_graph(std::string_view bytes, Graph& graph, int depth) {
    require(depth <= kDeepestGraph, kLoad, "graphs are nested more than ", kDeepestGraph, " deep");
    for (Message m(bytes); m.next();) {
      using namespace field::graph;
      if (m.is(kNode)) read_node(part(m), graph.nodes.emplace_back(), depth);
      if (m.is(kName)) graph.name = m.text();
      if (m.is(kInitializer)) graph.initializers.push_back(read_tensor(part(m)));
      if (m.is(kInput)) read_port(part(m), graph.inputs.emplace_back());
      if (m.is(kOutput)) read_port(part(m), graph.outputs.emplace_back());
      if (m.is(kSparse)) lacks("sparse tensors");
    }
    // Older files list their weights among the inputs too.
    std::map<std::string, std::string> stored;
    for (const Initializer& each : graph.initializers) stored[each.name];
    std::erase_if(graph.inputs, [&](const Port& input) { return stored.contains(input.name); });
  }

  void read_node(std::string_view bytes, Node& node, int depth) {
    for (Message m(bytes); m.next();) {
      using namespace field::node;
      if (m.is(kInput)) node.inputs.emplace_back(part(m));
      if (m.is(kOutput)) node.outputs.emplace_back(part(m));
      if (m.is(kName)) node.name = m.text();
      if (m.is(kOp)) node.op = m.text();
      if (m.is(kAttribute)) read_attribute(part(m), node, depth);
      if (m.is(kDomain)) node.domain = m.text();
    }
    if (node.domain == "ai.onnx") node.domain.clear();
  }

  void read_attribute(std::string_view bytes, Node& node, int depth) {
    using namespace field::attribute;
    std::string name, floats;
    std::string_view held;
    int64_t type = 0, integer = 0;
    double real = 0;
    Ints integers;
    Names texts;
    for (Message m(bytes); m.next();) {
      if (m.is(kName)) name = m.text();
      if (m.is(kFloat)) real = m.real();
      if (m.is(kInt)) integer = m.integer();
      if (m.is(kText) || m.is(kTensor) || m.is(kGraph)) held = m.bytes();
      if (m.is(kFloats)) m.append(floats);
      if (m.is(kInts)) m.append(integers);
      if (m.is(kTexts)) texts.emplace_back(part(m));
      if (m.is(kType)) type = m.integer();
    }
    require(!node.attributes.contains(name), kLoad, "a node has the attribute ", name, " twice");
    if (type < kFloat - 1 || type > kTexts - 1) return lacks("the type of the attribute " + name);
    Attribute& value = node.attributes[name];
    const int64_t holder = type + 1;
    if (holder == kFloat) value = real;
    if (holder == kInt) value = integer;
    if (holder == kText) value = std::string(held);
    if (holder == kTensor) value = read_tensor(held).value;
    if (holder == kInts) value = std::move(integers);
    if (holder == kTexts) value = std::move(texts);
    if (holder == kFloats) {
      const Shape shape{std::ssize(floats) / 4};
      value = Tensor::from_bytes(std::as_bytes(std::span(floats)), shape, DType::Float32)
                  .to_vector<double>();
    }
    if (holder == kGraph) {
      const auto graph = std::make_shared<Graph>();
      read_graph(held, *graph, depth + 1);
      value = graph;
    }
  }

  void read_port(std::string_view bytes, Port& port) {
    for (Message m(bytes); m.next();) {
      if (m.is(field::port::kName)) port.name = m.text();
      if (!m.is(field::port::kType)) continue;
      for (Message type(m.bytes()); type.next();) {
        if (type.is(field::type::kTensor)) {
          read_tensor_type(type.bytes(), port);
        } else if (!type.is(field::type::kDenotation)) {
          lacks("sequences, maps and optional values");
        }
      }
    }
  }

  void read_tensor_type(std::string_view bytes, Port& port) {
    for (Message m(bytes); m.next();) {
      if (m.is(field::tensor_type::kDType)) {
        if (const int64_t type = m.integer(); type != 0) port.dtype = dtype(type);
      }
      if (!m.is(field::tensor_type::kShape)) continue;
      port.shape.emplace();
      for (Message shape(m.bytes()); shape.next() && shape.is(field::shape::kDim);) {
        Dim& dim = port.shape->emplace_back();
        for (Message axis(part(shape)); axis.next();) {
          if (axis.is(field::dim::kSize)) dim.size = std::max<int64_t>(axis.integer(), -1);
          if (axis.is(field::dim::kName)) dim.name = axis.text();
        }
      }
    }
  }

  Initializer read_tensor(std::string_view bytes) {
    StoredTensor stored;
    for (Message m(bytes); m.next();) {
      using namespace field::tensor;
      if (m.is(kDims)) m.append(stored.shape);
      if (m.is(kDType)) stored.type = m.integer();
      if (m.is(kSegment)) lacks("tensors in segments");
      // One packed run of floats is the same as raw bytes.
      const bool is_floats = m.is(kFloats) || m.is(kDoubles);
      if (is_floats && m.is_packed() && stored.raw.empty() && stored.floats.empty()) {
        stored.raw = m.bytes();
      } else if (is_floats) {
        m.append(stored.floats);
      }
      if (m.is(kInt32s) || m.is(kInt64s)) m.append(stored.integers);
      if (m.is(kName)) stored.name = m.text();
      if (m.is(kRaw)) stored.raw = m.bytes();
      if (m.is(kExternal)) read_entry(part(m), stored.external);
      if (m.is(kLocation)) stored.is_external = m.integer() == 1;
    }
    const auto type = dtype(stored.type);
    if (locations_ && stored.is_external && std::ranges::count(*locations_, stored.location()) == 0)
      locations_->push_back(stored.location());
    if (!type || locations_) return {stored.name, zeros({0})};
    return {stored.name, stored.elements(*type, file_, bytes, read_external_)};
  }

  std::string format_;
  FileBytes file_;
  const ReadExternal& read_external_;
  Names* locations_;
  Model model_;
  bool has_opset_ = false;
  int64_t parts_ = 0;
};

}  // namespace

Model read_onnx(const Tensor& bytes, const ReadExternal& read_external) {
  return Reader(bytes, read_external).read();
}

Names external_locations(const Tensor& bytes) {
  Names locations;
  Reader(bytes, {}, &locations).read();
  return locations;
}

}  // namespace sampan::model
