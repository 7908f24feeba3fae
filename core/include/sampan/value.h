#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "sampan/tensor.h"

namespace sampan {

/// Python's `None`. As an index it adds an axis.
struct None {};
/// An argument that was left out, and so takes its default.
struct Omitted {};
/// The index `...`.
struct Ellipsis {};
/// The index `start:stop:step`.
struct Slice {
  std::optional<int64_t> start, stop, step;
};
/// A function of the host language.
using Callback = std::function<Value(const Values&)>;

/// Anything that crosses a bridge. Ops take one where Paddle takes several types: nested data, or
/// the parts of an index.
struct Value {
  using Held = std::variant<None, Omitted, Ellipsis, Slice, Scalar, DType, std::string, Tensor,
                            Values, Callback>;

  Value() = default;
  Value(None none) : held(none) {}
  Value(Omitted omitted) : held(omitted) {}
  Value(Ellipsis ellipsis) : held(ellipsis) {}
  Value(Slice slice) : held(slice) {}
  template <std::convertible_to<Scalar> T>
  Value(T number) : held(Scalar(number)) {}
  Value(DType dtype) : held(dtype) {}
  Value(const char* text) : held(std::string(text)) {}
  Value(std::string text) : held(std::move(text)) {}
  /// An undefined tensor becomes None.
  Value(Tensor tensor) : held(tensor.defined() ? Held(std::move(tensor)) : Held()) {}
  Value(Values items) : held(std::move(items)) {}
  /// Braces make a list, as in `to_tensor({{1, 2}, {3, 4}})`.
  Value(std::initializer_list<Value> items) : held(Values(items)) {}
  explicit Value(Callback callback) : held(std::move(callback)) {}

  /// The held value if it is a `T`, and null if not.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&held);
  }

  /// The tensor that this is, or the one at `position` of the list that this is.
  const Tensor& tensor(size_t position = 0) const;

  Held held;
};

/// A few words on a value, for an error message.
std::string describe(const Value& value);

}  // namespace sampan
