// In the JSON, "#" is a kind, "D" its data, "%" the number of a value and "TT" its type. An op has
// attributes "A", inputs "I" and outputs "O".
#include "model/paddle/reader.h"

#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "model/paddle/translation.h"
#include "model/protobuf.h"
#include "model/spelling.h"
#include "ops/op.h"

namespace sampan::model {
namespace paddle {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kJitLoad = "jit.load";
/// In the order of `DType`.
constexpr std::string_view kTypeNames[kDTypeCount] = {"bool", "ui8",  "i8",  "i16", "i32", "i64",
                                                      "f16",  "bf16", "f32", "f64", "c64", "c128"};

void expect(bool ok, std::string_view what) {
  require(ok, kJitLoad, "the program is damaged: ", what, " is missing or wrong");
}

const Json& at(const Json& object, const char* key) {
  expect(object.is_object() && object.contains(key), key);
  return object[key];
}

const Json::array_t& items(const Json& list, size_t least = 0) {
  expect(list.is_array() && list.size() >= least, "a list");
  return list.get_ref<const Json::array_t&>();
}

const std::string& text(const Json& value) {
  expect(value.is_string(), "a text");
  return value.get_ref<const std::string&>();
}

int64_t whole(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  expect(value.is_number_integer(), "a number");
  return value.get<int64_t>();
}

/// Without the number of its dialect, as in "1.conv2d".
std::string kind(const Json& object) {
  const std::string& name = text(at(object, "#"));
  return name.substr(name.find('.') + 1);
}

Attribute scalar_of(const Json& given) {
  if (given.is_object() && given.contains("VD")) {
    const std::string& name = text(given["VD"]);
    return name == "INF" ? HUGE_VAL : name == "-INF" ? -HUGE_VAL : std::nan("");
  }
  const Json& value = given.is_object() ? at(given, "D") : given;
  if (value.is_string()) return text(value);
  if (value.is_number_float()) return value.get<double>();
  return value.is_structured() ? Attribute("a structure") : Attribute(whole(value));
}

Attribute attribute_of(const Json& given) {
  if (!given.contains("D") || !given["D"].is_array()) return scalar_of(given);
  Ints integers;
  Floats reals;
  for (const Json& item : items(given["D"])) {
    const Attribute value = scalar_of(item);
    if (const auto* n = std::get_if<int64_t>(&value)) integers.push_back(*n);
    if (const auto* x = std::get_if<double>(&value)) reals.push_back(*x);
  }
  if (integers.size() == given["D"].size()) return integers;
  return reals.size() == given["D"].size() ? Attribute(reals) : Attribute("a structure");
}

class Reader {
 public:
  Model read(const Json& file, std::string_view parameters) {
    model_.opset = kOpset;
    const Json& region = items(at(at(file, "program"), "regions"), 1)[0];
    for (const Json& op : items(at(items(at(region, "blocks"), 1)[0], "ops"))) read_op(op);
    // The file has them in the order of their names.
    for (const auto& [name, place] : stored_) read_parameter(name, variables_[place], parameters);
    require(parameters.empty(), kJitLoad,
            "the parameters are not those of this program: ", parameters.size(),
            " bytes are left over");
    return std::move(model_);
  }

 private:
  Variable variable_of(const Json& output) {
    Variable variable;
    if (!output.contains("TT") || output["TT"].is_null()) return variable;
    const Json* type = &output["TT"];
    variable.names.resize(1);
    if (kind(*type) == "t_vec") {
      variable.names.resize(items(at(*type, "D")).size());
      if (variable.names.empty()) return variable;
      type = &items(at(*type, "D"))[0];
    }
    if (kind(*type) != "t_dtensor") return variable;
    const auto& fields = items(at(*type, "D"), 2);
    const std::string element = kind(fields[0]);
    int dtype = 0;
    while (dtype < kDTypeCount && element != sentence({"t_", kTypeNames[dtype]})) ++dtype;
    if (dtype == kDTypeCount) model_.unsupported.push_back("tensors of Paddle's type " + element);
    variable.dtype = static_cast<DType>(dtype % kDTypeCount);
    for (const Json& size : items(fields[1])) variable.shape.push_back(whole(size));
    return variable;
  }

  void read_op(const Json& json) {
    Operation op{kind(json)};
    if (op.name == "p") return declare_parameter(json);
    for (const Json& input : items(at(json, "I"))) {
      const int64_t number = whole(at(input, "%"));
      require(number == 0 || variables_.contains(number), kJitLoad, "the value ", number,
              " is used before it is defined: the program has a cycle, or lacks an op");
      op.inputs.push_back(number == 0 ? Variable() : variables_[number]);
    }
    const auto& outputs = items(at(json, "O"));
    for (const Json& output : outputs) op.outputs.push_back(variable_of(output));
    for (const Json& each : items(at(json, "A")))
      op.attributes[text(at(each, "N"))] = attribute_of(at(each, "AT"));

    if (!read_structure(op, text(json["#"]).starts_with("0."))) translate(op, model_);
    if (op.name == "rnn" && model_.unsupported.empty()) {
      Names& all = op.outputs[0].names;
      op.outputs[2].names.assign(all.begin() + 1, all.end());
      all.resize(1);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      note_known(op, op.outputs[i]);
      // No node gives a further output, such as a dropout's mask. A use of it names it as lacking.
      for (std::string& name : op.outputs[i].names) {
        if (name.empty()) name = sentence({"output ", i, " of ", op.name});
      }
      variables_[whole(at(outputs[i], "%"))] = op.outputs[i];
    }
  }

  static void note_known(Operation& op, Variable& output) {
    const Attribute* value =
        op.name.starts_with("full") && op.inputs.empty() ? op.take("value") : nullptr;
    if (!value || kind_of(output.dtype) != Kind::Integer) return;
    if (const auto* list = std::get_if<Ints>(value)) output.known = *list;
    const auto* x = std::get_if<double>(value);
    const bool is_one = output.shape.empty() || output.shape == Shape{1};
    if (x && is_one && std::abs(*x) < 1e18) output.known = Ints{static_cast<int64_t>(*x)};
  }

  /// The ops that compute nothing: inputs, outputs, and the making and taking apart of lists.
  bool read_structure(Operation& op, bool is_builtin) {
    if (op.name == "data" || op.name == "fetch") {
      expect(op.outputs.size() == 1 && (op.name == "data" || op.input(0).names.size() == 1),
             op.name);
      Variable& value = op.outputs[0];
      value.names = {op.spell("name")};
      Port port{value.names[0], value.dtype, std::vector<Dim>()};
      for (const int64_t size : value.shape) port.shape->push_back({size});
      if (op.name == "fetch")
        model_.graph.nodes.push_back({"Identity", op.input(0).names, value.names});
      (op.name == "data" ? model_.graph.inputs : model_.graph.outputs).push_back(port);
      return true;
    }
    if (!is_builtin || (op.name != "combine" && op.name != "split")) return false;
    Names all;
    const bool joins = op.name == "combine";
    for (const Variable& input : op.inputs) {
      expect((joins ? input.names.size() : op.inputs.size()) == 1, op.name);
      all.insert(all.end(), input.names.begin(), input.names.end());
    }
    expect(op.outputs.size() == (joins ? 1 : all.size()), op.name);
    for (size_t i = 0; i < op.outputs.size(); ++i)
      op.outputs[i].names = joins ? all : Names{all[i]};
    return true;
  }

  void declare_parameter(const Json& json) {
    const int64_t number = whole(at(at(json, "O"), "%"));
    const std::string& name = text(items(at(json, "A"), 4)[3]);
    Variable& variable = variables_[number] = variable_of(json["O"]);
    variable.names = {name};
    // Whether it is saved, whether it stops gradients, and whether it is trainable.
    const auto& flags = items(at(json, "OA"), 3);
    variable.is_trainable = whole(flags[2]) != 0;
    if (whole(flags[0]) != 0) stored_[name] = number;
  }

  /// Each is 16 bytes of versions, the length of a protobuf of its type, that, and its elements.
  void read_parameter(const std::string& name, const Variable& variable, std::string_view& bytes) {
    const auto take = [&](int64_t length) {
      require(length <= std::ssize(bytes), kJitLoad,
              "the parameters are truncated: they end within ", name);
      const std::string_view head = bytes.substr(0, length);
      bytes.remove_prefix(length);
      return head;
    };
    const bool starts_well = take(16).find_first_not_of('\0') == std::string_view::npos;
    require(starts_well, kJitLoad, "the parameters are not a .pdiparams file of this program");
    uint32_t length = 0;
    std::memcpy(&length, take(4).data(), 4);
    Shape shape;
    for (Message type(take(length)); type.next();) {
      if (type.is(2)) type.append(shape);
    }
    require(shape == variable.shape, kJitLoad,
            "the parameters are not those of this program: ", name, " has the shape ",
            variable.shape, ", and they have ", shape);
    check_shape(kJitLoad, shape);
    const DType bits = variable.dtype == DType::Bool ? DType::UInt8 : variable.dtype;
    const std::string_view elements = take(count(shape) * size_of(bits));
    const Tensor x = Tensor::from_bytes(std::as_bytes(std::span(elements)), shape, bits);
    model_.graph.initializers.push_back({name, astype(x, variable.dtype), !variable.is_trainable});
  }

  Model model_;
  std::map<int64_t, Variable> variables_;
  std::map<std::string, int64_t> stored_;
};

}  // namespace
}  // namespace paddle

Model read_paddle(const Tensor& json, const Tensor& parameters) {
  using paddle::kJitLoad;
  const std::string format = file_format(json);
  file_format(parameters);  // It checks that they are bytes.
  require(format == "JSON text", kJitLoad, "the program must be the .json of Paddle 3's jit.save",
          format.empty() ? "" : ", but it is ", format);
  const Tensor text = contiguous(json.cpu()), data = contiguous(parameters.cpu());
  const std::span letters(reinterpret_cast<const uint8_t*>(view_of(text).data), text.size());
  const auto file = paddle::Json::parse(letters, nullptr, /*allow_exceptions=*/false);
  require(!file.is_discarded(), kJitLoad,
          "the program is truncated or damaged: it is not valid JSON");
  require(file.contains("base_code"), kJitLoad, "this JSON is not a program of Paddle's");
  try {
    return paddle::Reader().read(
        file, {reinterpret_cast<const char*>(view_of(data).data), as_length(data.size())});
  } catch (const protozero::exception&) {
    fail(kJitLoad, "the parameters are damaged");
  }
}

}  // namespace sampan::model
