// Where each language asks for an export.
#include "sampan/export.h"

#include <set>

#include "export/builder.h"
#include "files/entries.h"
#include "model/onnx.h"
#include "nn/spatial.h"

namespace sampan {
namespace {

model::Model traced_model(tracing::Program program, bool is_standard) {
  std::set<std::string> names;
  for (const auto& [name, weight] : program.weights) names.insert(name);
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    auto& [shape, dtype, name] = program.inputs[i];
    if (name.empty()) name = sentence({"input_", i});
    require(names.insert(name).second && !name.starts_with("output_") && !name.starts_with('/'),
            "export", "the name ", name, " is taken; give that input another");
    require(std::ranges::all_of(shape, [](int64_t size) { return size >= -1; }), "export",
            "each size of ", name, " must be -1 or more, got ", shape);
  }
  return tracing::Builder(program, is_standard).build();
}

}  // namespace

/// Traces `forward`, which gives a list of tensors, or None if it fails. Each of `inputs` is
/// [name, dtype, shape], and each of `weights` [name, tensor]. Open axes are also tried at
/// `likely_sizes`. Then `untried()` gives sizes at which `forward` would take another way, as
/// [number, size] for some of the `open_axes`, until it gives None. The result is that of
/// `save_model`.
/// @op state internal
std::tuple<Tensors, Tensors> export_onnx(const Callback& forward, const Values& inputs,
                                         const Values& weights, bool is_standard,
                                         const Ints& likely_sizes /* = {} */,
                                         const Callback& untried /* = {} */,
                                         const std::string& external_name /* = {} */) {
  const auto part = [](const Value& row, size_t position) -> const Value& {
    return tracing::items_in(row)[position];
  };
  tracing::Program program{[&](const Tensors& given) -> std::optional<Tensors> {
    const Value result = forward(Values(given.begin(), given.end()));
    return result.as<Values>() ? std::optional(tracing::tensors_of(result)) : std::nullopt;
  }};
  program.likely_sizes = likely_sizes;
  program.untried = untried;
  for (const Value& input : inputs) {
    require(tracing::items_in(input).size() == 3 && part(input, 0).as<std::string>() &&
                part(input, 1).as<std::string>(),
            "export", "an input needs a name and a dtype that are strings, and a shape");
    program.inputs.push_back({integers_in("export", "a shape", part(input, 2)),
                              dtype_named(*part(input, 1).as<std::string>()),
                              *part(input, 0).as<std::string>()});
  }
  for (const Value& weight : weights) program.weights.push_back(entry_of<Tensor>("export", weight));
  return model::write_onnx(traced_model(program, is_standard), external_name);
}

/// For each axis the number of its open size, or -1. Only while an export tries sizes is any open.
/// @op state internal
Ints open_axes(const Tensor& x) { return Ints(x.ndim(), -1); }

}  // namespace sampan
