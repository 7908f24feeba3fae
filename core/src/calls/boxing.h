// The reverse of arguments.h: how the typed entry of an op hands an intercepted call to the seam.
#pragma once

#include "calls/call.h"

namespace sampan {

inline Value box(const Operand& x) {
  return x.is_tensor() ? Value(x.tensor()) : x.defined() ? Value(x.number()) : Value();
}

inline Value box(const Callback& callback) { return callback ? Value(callback) : Value(); }

inline Value box(const Hook& hook) {
  return Value(Callback([hook](const Values& grads) -> Value { return hook(grads[0].tensor()); }));
}

template <class T>
Value box(const T& x) {
  if constexpr (requires { x.has_value(); }) {
    return x ? box(*x) : Value();
  } else if constexpr (std::convertible_to<T, Value>) {
    return x;
  } else {
    return Values(x.begin(), x.end());
  }
}

template <class T>
T unbox(const Value& value) {
  if constexpr (std::same_as<T, Value>) {
    return value;
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(value.as<Scalar>()->integer());
  } else if constexpr (std::floating_point<T>) {
    return value.as<Scalar>()->real();
  } else if constexpr (std::same_as<T, Tensors> || std::same_as<T, Ints>) {
    T items;
    for (const Value& item : *value.as<Values>())
      items.push_back(unbox<typename T::value_type>(item));
    return items;
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    const Value* next = value.as<Values>()->data();
    const auto fill = []<class Item>(Item& item, const Value& from) { item = unbox<Item>(from); };
    T items;
    std::apply([&](auto&... item) { (fill(item, *next++), ...); }, items);
    return items;
  } else {
    return value.as<None>() ? T() : *value.as<T>();
  }
}

/// Calls op number `op` through the seam. Entries with like parameters share one copy of this.
template <class... Args>
[[gnu::noinline]] Value call_boxed(size_t op, const Args&... args) {
  Values arguments;
  (arguments.push_back(box(args)), ...);
  return Call{registry()[op], arguments}.start();
}

}  // namespace sampan
