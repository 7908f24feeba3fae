#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sampan {

/// The type of a tensor's elements. Within a kind, later types hold more.
enum class DType : uint8_t {
  Bool,
  UInt8,
  Int8,
  Int16,
  Int32,
  Int64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Complex64,
  Complex128,
};
inline constexpr int kDTypeCount = static_cast<int>(DType::Complex128) + 1;

/// Families of dtypes, in the order in which promotion climbs.
enum class Kind : uint8_t { Bool, Integer, Float, Complex };

constexpr Kind kind_of(DType dtype) {
  if (dtype == DType::Bool) return Kind::Bool;
  if (dtype <= DType::Int64) return Kind::Integer;
  return dtype <= DType::Float64 ? Kind::Float : Kind::Complex;
}

/// Whether the dtype is a float or a complex one.
constexpr bool is_inexact(DType dtype) { return kind_of(dtype) >= Kind::Float; }

/// Whether the dtype is one of the two 16-bit floats.
constexpr bool is_half(DType dtype) { return dtype == DType::Float16 || dtype == DType::BFloat16; }

/// float32 for a 16-bit float, and otherwise the dtype itself.
constexpr DType without_half(DType dtype) { return is_half(dtype) ? DType::Float32 : dtype; }

/// Bytes per element.
constexpr int64_t size_of(DType dtype) {
  constexpr int64_t sizes[kDTypeCount] = {1, 1, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
  return sizes[static_cast<int>(dtype)];
}

/// Paddle's spelling, such as "float32".
std::string_view name_of(DType dtype);

/// The dtype that `name` spells. Throws TypeError if there is none.
DType dtype_named(std::string_view name);

/// The smallest dtype that stands for the values of both.
DType promote_types(DType a, DType b);

/// The dtype of a complex dtype's parts. Any other dtype is its own.
DType real_dtype(DType dtype);

/// The dtype that a plain number of this kind takes.
DType default_dtype(Kind kind = Kind::Float);

/// The dtype whose elements are the C++ type `T`.
template <class T>
consteval DType dtype_of() {
  if constexpr (std::is_same_v<T, bool>) return DType::Bool;
  if constexpr (std::is_same_v<T, uint8_t>) return DType::UInt8;
  if constexpr (std::is_same_v<T, int8_t>) return DType::Int8;
  if constexpr (std::is_same_v<T, int16_t>) return DType::Int16;
  if constexpr (std::is_same_v<T, int32_t>) return DType::Int32;
  if constexpr (std::is_same_v<T, int64_t>) return DType::Int64;
  if constexpr (std::is_same_v<T, float>) return DType::Float32;
  if constexpr (std::is_same_v<T, double>) return DType::Float64;
  if constexpr (std::is_same_v<T, std::complex<float>>) return DType::Complex64;
  if constexpr (std::is_same_v<T, std::complex<double>>) return DType::Complex128;
}

}  // namespace sampan
