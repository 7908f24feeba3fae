// What the fuzzers of both formats do with a model that loads.
#pragma once

#include "target.h"

namespace sampan {

/// What is read can be written and read again. It is not run: a valid model may loop for ever, or
/// ask for any amount of memory.
inline void check_model(const Value& opened) {
  const onnx::Model model(opened);
  Tensors weights;
  for (const Value& weight : *opened.as<Values>()->back().as<Values>())
    weights.push_back(weight.tensor(1));
  Tensors bytes;
  const auto [pieces, external] = save_model(opened.tensor(), weights);
  for (const Tensor& piece : pieces) bytes.push_back(view_dtype(flatten(piece), DType::UInt8));
  try {
    insist(onnx::Model(load_model(concat(bytes))).output_names() == model.output_names());
  } catch (const Error&) {
    insist(false);
  }
}

}  // namespace sampan
