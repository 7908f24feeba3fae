#include "model/onnx.h"

namespace sampan::model {
namespace {

/// In the order of `DType`.
constexpr int8_t kOnnxTypes[kDTypeCount] = {9, 2, 3, 5, 6, 7, 10, 16, 1, 11, 14, 15};

}  // namespace

int64_t onnx_type(DType dtype) { return kOnnxTypes[static_cast<int>(dtype)]; }

std::optional<DType> dtype_of_onnx(int64_t type) {
  for (int i = 0; i < kDTypeCount; ++i) {
    if (kOnnxTypes[i] == type) return static_cast<DType>(i);
  }
  return {};
}

std::string onnx_type_name(int64_t type) {
  if (const auto dtype = dtype_of_onnx(type)) return std::string(name_of(*dtype));
  if (type == 8) return "string";
  if (type == 4 || type == 12 || type == 13) {
    return type == 4 ? "uint16" : type == 12 ? "uint32" : "uint64";
  }
  return "number " + std::to_string(type) + " of ONNX's types";
}

}  // namespace sampan::model
