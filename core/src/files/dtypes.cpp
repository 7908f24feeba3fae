#include "files/dtypes.h"

#include <cmath>

#include "ops/op.h"

namespace sampan {
namespace {

using enum DType;

/// Any byte but 0 is true. Kernels rely on each bool being 0 or 1.
Tensor from_bool(const Tensor& bits) { return cast(bits, Bool); }

Tensor from_u16(const Tensor& bits) { return bitwise_and(cast(bits, Int32), 0xffff); }

Tensor from_u32(const Tensor& bits) { return bitwise_and(cast(bits, Int64), int64_t{0xffffffff}); }

Tensor from_u64(const Tensor& bits) {
  require(true_positions(less_than(bits, 0)).size() == 0, "deserialize",
          "a U64 tensor holds a value that does not fit in int64");
  return bits;
}

/// These are the upper bytes of float16.
Tensor from_e5m2(const Tensor& bits) {
  return view_dtype(cast(view_dtype(bits, Int8), Int16) * 256, Float16);
}

/// A sign, four bits of exponent and three of fraction. There is one NaN of each sign, and no inf.
Tensor from_e4m3(const Tensor& bits) {
  std::vector<float> values(256);
  for (int code = 0; code < 128; ++code) {
    const int exponent = code / 8, digits = code % 8 + (exponent > 0 ? 8 : 0);
    values[code] =
        code == 127 ? NAN : std::ldexp(static_cast<float>(digits), std::max(exponent, 1) - 10);
    values[code + 128] = -values[code];
  }
  return gather_along(cast(Tensor::from(values), Float16), cast(bits, Int64), 0);
}

constexpr StoredType kTypes[] = {
    {"U8", UInt8},
    {"I8", Int8},
    {"I16", Int16},
    {"I32", Int32},
    {"I64", Int64},
    {"F16", Float16},
    {"BF16", BFloat16},
    {"F32", Float32},
    {"F64", Float64},
    {"C64", Complex64},
    {"BOOL", UInt8, from_bool},
    {"U16", Int16, from_u16},
    {"U32", Int32, from_u32},
    {"U64", Int64, from_u64},
    {"F8_E5M2", UInt8, from_e5m2},
    {"F8_E4M3", UInt8, from_e4m3},
};

}  // namespace

const StoredType* stored_type(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &StoredType::name);
  return found == std::end(kTypes) ? nullptr : found;
}

std::string_view stored_name(DType dtype) {
  const auto* found = std::ranges::find(kTypes, dtype, &StoredType::bits);
  return dtype == Bool ? "BOOL" : found == std::end(kTypes) ? "" : found->name;
}

}  // namespace sampan
