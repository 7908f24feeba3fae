#pragma once

#include <complex>
#include <concepts>
#include <cstdint>

#include "sampan/dtype.h"

namespace sampan {

/// A plain number. It has a kind but no width, so it adapts to the tensor that it meets.
class Scalar {
 public:
  Scalar() = default;
  template <std::integral T>
  Scalar(T value)
      : kind_(std::same_as<T, bool> ? Kind::Bool : Kind::Integer),
        integer_(static_cast<int64_t>(value)),
        complex_(static_cast<double>(value)) {}
  template <std::floating_point T>
  Scalar(T value) : kind_(Kind::Float), complex_(value) {}
  Scalar(std::complex<double> value) : kind_(Kind::Complex), complex_(value) {}

  /// A whole number from a language that has no integers. It is a float wherever it decides a
  /// dtype alone, and an integer as a size, as an axis or beside an integer tensor.
  static Scalar untyped(double value) {
    Scalar number(value);
    number.integer_ = static_cast<int64_t>(value);
    number.untyped_ = true;
    return number;
  }

  Kind kind() const { return kind_; }
  /// The lowest kind that this number may take.
  Kind least_kind() const { return untyped_ ? Kind::Integer : kind_; }
  /// Whether `integer()` holds the value.
  bool is_whole() const { return least_kind() <= Kind::Integer; }

  int64_t integer() const { return integer_; }
  double real() const { return complex_.real(); }
  const std::complex<double>& complex() const { return complex_; }

 private:
  Kind kind_ = Kind::Integer;
  bool untyped_ = false;
  int64_t integer_ = 0;
  std::complex<double> complex_;
};

}  // namespace sampan
