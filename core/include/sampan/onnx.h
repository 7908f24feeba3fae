/// Models from ONNX files, and from Paddle 3's exports.
#pragma once

#include "sampan/layer.h"

namespace sampan::onnx {

/// A loaded model. Its parameters have the names that they have in the file.
class Model : public nn::Layer {
 public:
  /// For `load`, from what the op `load_model` gives.
  explicit Model(const Value& opened);

  /// For a model with one input and one output.
  Tensor forward(const Tensor& x) override;
  using Layer::operator();
  /// Its outputs in the file's order, for the first inputs by position and the others by name.
  Tensors run(const Tensors& inputs, const NamedTensors& named = {}) const;

  std::vector<std::string> input_names() const { return names(0); }
  std::vector<std::string> output_names() const { return names(1); }
  /// All that it computes, in order.
  std::vector<std::string> value_names() const { return names(2); }

  /// A copy whose outputs are these values, with only the weights that they need.
  Model cut(const std::vector<std::string>& outputs) const;
  /// A copy whose products have weights of 8 or 4 `bits`.
  Model quantized(int64_t bits = 8) const;
  /// Writes the graph with the weights as they are now. Above 2 GB those go in `path` + ".data".
  void save(const std::filesystem::path& path) const;

 private:
  std::vector<std::string> names(size_t list) const;

  Tensor handle_;
  Tensors weights_;
};

/// Throws ValueError for a file that is truncated, damaged or of another format, and
/// NotImplementedError, which names them all, for operators and attributes that Sampan lacks.
Model load(const std::filesystem::path& path);

}  // namespace sampan::onnx

namespace sampan::jit {

/// Reads `prefix`.onnx, or else the `prefix`.json and `prefix`.pdiparams that Paddle 3 exports.
onnx::Model load(const std::filesystem::path& prefix);

}  // namespace sampan::jit
