#include "sampan/onnx.h"

#include <algorithm>

#include "files/entries.h"
#include "files/raw.h"
#include "layers/onnx_files.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(file, folder).in2 == folder.end();
}

Tensor read_beside(const fs::path& model, const Values& part) {
  const std::string& location = *part[0].as<std::string>();
  const fs::path folder = fs::canonical(fs::absolute(model).parent_path());
  std::error_code error;
  const fs::path file = fs::canonical(folder / location, error);
  require(!error, "load", "cannot read ", location, ": ", error.message());
  // In a hub's cache, a model and its data are both links into one other folder.
  require(is_within(file, folder) || is_within(file, fs::canonical(model).parent_path()), "load",
          "its data ", location, " is a link that leaves the model's folder");
  return InputFile(file).read(part[1].as<Scalar>()->integer(), part[2].as<Scalar>()->integer());
}

const Values& list_at(const Value& list, size_t position) {
  return *list.as<Values>()->at(position).as<Values>();
}

}  // namespace

namespace onnx {

Model::Model(const Value& opened) : handle_(opened.tensor()) {
  for (const Value& weight : list_at(opened, 1)) {
    const Values& parts = *weight.as<Values>();
    const std::string& name = *parts[0].as<std::string>();
    const Tensor& x = weights_.emplace_back(parts[1].tensor());
    parts[2].as<Scalar>()->integer() != 0 ? add_parameter(name, x) : add_buffer(name, x);
  }
  eval();
}

Tensor Model::forward(const Tensor& x) {
  const Tensors outputs = run({x});
  require<TypeError>(outputs.size() == 1, "forward", "the model has ", outputs.size(),
                     " outputs; call run");
  return outputs[0];
}

Tensors Model::run(const Tensors& inputs, const NamedTensors& named) const {
  return run_model(handle_, weights_, inputs, to_entries(named));
}

std::vector<std::string> Model::names(size_t list) const {
  const Value lists = describe_model(handle_);
  std::vector<std::string> found;
  for (const Value& each : list_at(lists, list))
    found.push_back(*each.as<Values>()->front().as<std::string>());
  return found;
}

Model Model::cut(const std::vector<std::string>& outputs) const {
  return Model(cut_model(handle_, weights_, Values(outputs.begin(), outputs.end())));
}

Model Model::quantized(int64_t bits) const {
  Tensors copies;
  for (const Tensor& x : weights_) copies.push_back(clone(detach(x)));
  const Value opened = quantize_model(handle_, copies, bits);
  require(!opened.as<None>(), "quantize", "the model multiplies by no matrix of floats");
  return Model(opened);
}

void Model::save(const fs::path& path) const {
  write_files(path, [&](const std::string& name) { return save_model(handle_, weights_, name); });
}

void write_files(const fs::path& path,
                 const std::function<model::OnnxFiles(const std::string&)>& files_for) {
  require(path.has_filename(), "save", "the path must end in a file's name, got ", path.string());
  const fs::path beside = fs::path(path).concat(".data");
  const auto [pieces, external] = files_for(beside.filename().string());
  if (!external.empty()) write_tensors(beside, external);
  write_tensors(path, pieces);
}

Model load(const fs::path& path) {
  const Tensor bytes = InputFile(path).read();
  try {
    return Model(
        load_model(bytes, [&](const Values& part) -> Value { return read_beside(path, part); }));
  } catch (const ValueError& error) {
    fail("onnx.load", path.string(), ": ", error.reason());
  }
}

}  // namespace onnx

onnx::Model jit::load(const fs::path& prefix) {
  const auto with = [&](const char* suffix) { return fs::path(prefix).concat(suffix); };
  if (fs::exists(with(".onnx"))) return onnx::load(with(".onnx"));
  require(fs::exists(with(".json")), "jit.load", "there is neither ", with(".onnx").string(),
          " nor ", with(".json").string());
  // A model with no weights has no file of them.
  const Tensor parameters = fs::exists(with(".pdiparams")) ? InputFile(with(".pdiparams")).read()
                                                           : zeros({0}, DType::UInt8);
  return onnx::Model(load_paddle_model(InputFile(with(".json")).read(), parameters));
}

}  // namespace sampan
