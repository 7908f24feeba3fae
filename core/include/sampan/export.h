/// Writes a layer as an ONNX file.
#pragma once

#include "sampan/layer.h"

namespace sampan {

/// An input of an exported model. A size of -1 stays open.
struct InputSpec {
  Shape shape;
  DType dtype = DType::Float32;
  /// By default "input_0", "input_1" and so on.
  std::string name;
};

namespace onnx {

/// Traces `layer` in eval mode. Throws, and writes nothing, if its calls depend on the values of
/// the input, branch on an open size, or have no form in ONNX.
void save(nn::Layer& layer, const std::filesystem::path& path, const InputSpec& input);

/// The same for any `forward`, whose weights are those of `layer`.
void save(nn::Layer& layer, const std::filesystem::path& path, const std::vector<InputSpec>& inputs,
          const std::function<Tensors(const Tensors&)>& forward);

}  // namespace onnx
}  // namespace sampan
