#include "files/dtypes.h"

#include <cmath>

#include "ops/op.h"

namespace sampan {
namespace {

/// Any byte but 0 is true. Kernels rely on each bool being 0 or 1.
Tensor from_bool(const Tensor& bits) { return cast(bits, DType::Bool); }

Tensor from_u16(const Tensor& bits) { return bitwise_and(cast(bits, DType::Int32), 0xffff); }

Tensor from_u32(const Tensor& bits) {
  return bitwise_and(cast(bits, DType::Int64), int64_t{0xffffffff});
}

Tensor from_u64(const Tensor& bits) {
  require(true_positions(less_than(bits, 0)).size() == 0, "deserialize",
          "a U64 tensor holds a value that does not fit in int64");
  return bits;
}

/// These are the upper bytes of float16.
Tensor from_e5m2(const Tensor& bits) {
  return view_dtype(cast(view_dtype(bits, DType::Int8), DType::Int16) * 256, DType::Float16);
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
  return gather_along(cast(Tensor::from(values), DType::Float16), cast(bits, DType::Int64), 0);
}

constexpr StoredType kTypes[] = {
    {"U8", DType::UInt8},
    {"I8", DType::Int8},
    {"I16", DType::Int16},
    {"I32", DType::Int32},
    {"I64", DType::Int64},
    {"F16", DType::Float16},
    {"BF16", DType::BFloat16},
    {"F32", DType::Float32},
    {"F64", DType::Float64},
    {"C64", DType::Complex64},
    {"BOOL", DType::UInt8, from_bool, DType::Bool},
    {"U16", DType::Int16, from_u16, DType::Int32},
    {"U32", DType::Int32, from_u32, DType::Int64},
    {"U64", DType::Int64, from_u64, DType::Int64},
    {"F8_E5M2", DType::UInt8, from_e5m2, DType::Float16},
    {"F8_E4M3", DType::UInt8, from_e4m3, DType::Float16},
};

}  // namespace

const StoredType* stored_type(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &StoredType::name);
  return found == std::end(kTypes) ? nullptr : found;
}

std::string_view stored_name(DType dtype) {
  const auto* found = std::ranges::find(kTypes, dtype, &StoredType::bits);
  return dtype == DType::Bool ? "BOOL" : found == std::end(kTypes) ? "" : found->name;
}

/// The tensor whose elements `bytes` holds as the safetensors dtype `type`. Where Sampan has that
/// dtype, it keeps the memory of `bytes`.
/// @op state internal
Tensor decode_stored(const Tensor& bytes, const std::string& type, const Shape& shape) {
  const StoredType* stored = stored_type(type);
  require(stored, "deserialize", "Sampan lacks the dtype ", type);
  const Tensor bits = view_dtype(bytes, stored->bits);
  if (!stored->decode) return detach(reshape_exactly(bits, shape));
  const OnBackend there(backend_of(bits));
  const bool is_in_place = size_of(stored->values) == size_of(stored->bits);
  const Tensor values =
      is_in_place ? detach(bits)
                  : allocate("deserialize", bits.shape(), stored->values, backend_of(bits));
  values.impl().dtype = stored->values;
  int64_t done = 0;
  for (const Tensor& piece : pieces_of(bits)) {
    copy_elements(narrow(values, 0, done, piece.size()), stored->decode(piece));
    done += piece.size();
  }
  return detach(reshape_exactly(values, shape));
}

}  // namespace sampan
