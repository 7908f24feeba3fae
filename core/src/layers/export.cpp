#include "sampan/export.h"
#include "check.h"
#include "files/entries.h"
#include "layers/onnx_files.h"
#include "sampan/ops.h"

namespace sampan::onnx {

void save(nn::Layer& layer, const std::filesystem::path& path, const InputSpec& input) {
  save(layer, path, {input}, [&](const Tensors& inputs) { return Tensors{layer(inputs[0])}; });
}

void save(nn::Layer& layer, const std::filesystem::path& path, const std::vector<InputSpec>& inputs,
          const std::function<Tensors(const Tensors&)>& forward) {
  Values rows;
  for (const auto& [shape, dtype, name] : inputs)
    rows.push_back({name, std::string(name_of(dtype)), Values(shape.begin(), shape.end())});
  std::string failure;
  const Callback run = [&](const Values& given) -> Value {
    Tensors tensors;
    for (const Value& x : given) tensors.push_back(x.tensor());
    try {
      failure.clear();
      tensors = forward(tensors);
    } catch (const Error& error) {
      failure = error.what();
      return {};
    }
    return Values(tensors.begin(), tensors.end());
  };

  struct Evaluating {
    nn::Layer& layer;
    bool was_training = layer.training();
    ~Evaluating() { layer.train(was_training); }
  } const evaluating{layer};
  layer.eval();
  try {
    write_files(path, [&](const std::string& name) {
      return export_onnx(run, rows, to_entries(layer.state_dict()), true, {}, {}, name);
    });
  } catch (const ValueError& error) {
    const bool has_cause = error.reason().find("forward fails") != std::string_view::npos;
    fail("onnx::save", error.reason(), has_cause ? ": " + failure : "");
  }
}

}  // namespace sampan::onnx
