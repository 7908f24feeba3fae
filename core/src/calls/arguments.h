// Between the loosely typed values of a bridge and the typed parameters and results of ops.
#pragma once

#include "calls/registry.h"

namespace sampan {

class Arguments {
 public:
  Arguments(const Op& op, const Values& values) : op_(op), values_(values) {}

  /// The argument at `position`. Throws ArgumentError if it is missing or cannot be a `T`.
  template <class T>
  T get(size_t position) const {
    T out{};
    read(position, at(position), out);
    return out;
  }

  /// The same, for a parameter with a default.
  template <class T>
  T get(size_t position, T otherwise) const {
    return at(position).as<Omitted>() ? otherwise : get<T>(position);
  }

  /// The same, for a parameter whose default is `{}`, which None also asks for.
  template <class T>
  T get_or_empty(size_t position) const {
    return at(position).as<Omitted>() || at(position).as<None>() ? T{} : get<T>(position);
  }

  /// `get` and `get_or_empty` for a tensor, which they lend: every op would hold code to free a
  /// copy.
  const Tensor& tensor(size_t position) const;
  const Tensor& tensor_or_empty(size_t position) const;

  /// A list of tensors in which None may stand for an undefined one.
  OptionalTensors get_optional_tensors(size_t position) const;

  /// An argument of any type. It may be large, so it is not copied.
  const Value& at(size_t position) const;

 private:
  [[noreturn]] void refuse(size_t position, std::string_view wanted, const Value& got) const;

  // One for each type of parameter. Where Paddle takes a number, it takes a tensor of one too.
  void read(size_t position, const Value& value, Tensor& out) const;
  void read(size_t position, const Value& value, Operand& out) const;
  void read(size_t position, const Value& value, Scalar& out) const;
  void read(size_t position, const Value& value, double& out) const;
  void read(size_t position, const Value& value, int64_t& out) const;
  void read(size_t position, const Value& value, bool& out) const;
  void read(size_t position, const Value& value, DType& out) const;
  void read(size_t position, const Value& value, std::string& out) const;
  void read(size_t position, const Value& value, Value& out) const;
  void read(size_t position, const Value& value, Callback& out) const;
  void read(size_t position, const Value& value, Hook& out) const;
  void read(size_t position, const Value& value, Ints& out) const;
  void read(size_t position, const Value& value, std::vector<double>& out) const;
  void read(size_t position, const Value& value, Tensors& out) const;
  void read(size_t position, const Value& value, Values& out) const;

  template <class T>
  void read(size_t position, const Value& value, std::optional<T>& out) const {
    if (!value.as<None>()) read(position, value, out.emplace());
  }

  const Op& op_;
  const Values& values_;
};

inline Value result(Value value) { return value; }

template <class T>
Value result(const std::vector<T>& items) {
  return Values(items.begin(), items.end());
}

template <class... T>
Value result(const std::tuple<T...>& items) {
  return std::apply([](const T&... item) { return Value(Values{result(item)...}); }, items);
}

Value result(Tensor&& x) noexcept;

}  // namespace sampan
