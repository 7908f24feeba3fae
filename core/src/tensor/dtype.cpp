#include "sampan/dtype.h"

#include <algorithm>

#include "check.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

constexpr std::string_view kNames[kDTypeCount] = {"bool",    "uint8",   "int8",      "int16",
                                                  "int32",   "int64",   "float16",   "bfloat16",
                                                  "float32", "float64", "complex64", "complex128"};

DType default_float = DType::Float32;

}  // namespace

std::string_view name_of(DType dtype) { return kNames[static_cast<int>(dtype)]; }

DType dtype_named(std::string_view name) {
  std::string known;
  for (int i = 0; i < kDTypeCount; ++i) {
    if (kNames[i] == name) return static_cast<DType>(i);
    known.append(i > 0 ? ", " : "").append(kNames[i]);
  }
  fail<TypeError>("dtype", "there is no dtype \"", name, "\"; the dtypes are ", known);
}

DType promote_types(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  if (low == DType::UInt8 && high == DType::Int8) return DType::Int16;
  if (low == DType::Float16 && high == DType::BFloat16) return DType::Float32;
  if (low == DType::Float64 && high == DType::Complex64) return DType::Complex128;
  return high;
}

DType real_dtype(DType dtype) {
  if (kind_of(dtype) != Kind::Complex) return dtype;
  return dtype == DType::Complex64 ? DType::Float32 : DType::Float64;
}

DType default_dtype(Kind kind) {
  if (kind == Kind::Bool) return DType::Bool;
  if (kind == Kind::Integer) return DType::Int64;
  return kind == Kind::Float ? default_float : promote_types(default_float, DType::Complex64);
}

/// Sets the dtype that plain floats take from now on.
/// @op state
void set_default_dtype(DType d) {
  require<TypeError>(kind_of(d) == Kind::Float, "set_default_dtype",
                     "the default must be a float dtype, got ", d);
  default_float = d;
}

/// The name of the dtype that plain floats take.
/// @op state
std::string get_default_dtype() { return std::string(name_of(default_float)); }

}  // namespace sampan
