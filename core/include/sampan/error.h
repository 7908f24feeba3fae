#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sampan {

/// Errors are sorted by the Python exception that Paddle raises in the same case.
enum class ErrorKind : uint8_t {
  Value,
  Type,
  Index,
  Runtime,
  NotImplemented,
  Memory,
  ZeroDivision,
  Assertion,
  System,
  /// An argument of the wrong type, which Paddle reports as either of the first two.
  Argument,
};

/// The base of all that Sampan throws. `what()` reads "op: reason".
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, std::string_view op, std::string_view reason);

  ErrorKind kind() const { return kind_; }
  std::string_view reason() const { return what() + reason_at_; }

  /// Whether a GPU met it in an earlier op, which is the one that it names.
  bool is_deferred = false;

 private:
  ErrorKind kind_;
  size_t reason_at_;
};

template <ErrorKind K>
class ErrorOf : public Error {
 public:
  ErrorOf(std::string_view op, std::string_view reason) : Error(K, op, reason) {}
};

using ValueError = ErrorOf<ErrorKind::Value>;
using TypeError = ErrorOf<ErrorKind::Type>;
using IndexError = ErrorOf<ErrorKind::Index>;
using RuntimeError = ErrorOf<ErrorKind::Runtime>;
using NotImplementedError = ErrorOf<ErrorKind::NotImplemented>;
using MemoryError = ErrorOf<ErrorKind::Memory>;
using ZeroDivisionError = ErrorOf<ErrorKind::ZeroDivision>;
using AssertionError = ErrorOf<ErrorKind::Assertion>;
using SystemError = ErrorOf<ErrorKind::System>;
using ArgumentError = ErrorOf<ErrorKind::Argument>;

}  // namespace sampan
