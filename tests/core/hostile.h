// Seeded arguments that no op was written for.
#pragma once

#include <algorithm>
#include <limits>

#include "dice.h"

namespace sampan {

class Hostile : public Dice {
 public:
  using Dice::Dice;

  /// A value of any type.
  Value anything() {
    switch (between(0, 11)) {
      case 0:
        return among<Value>({None(), Omitted(), Ellipsis(), dtype(), true, false});
      case 1:
        return word();
      case 2:
        return Slice{integer(), integer(), integer()};
      case 3:
        return list_of(&Hostile::anything);
      case 4:
        return list_of(&Hostile::integer);
      case 5:
        return list_of(&Hostile::any_tensor);
      case 6:
        return integer();
      case 7:
        return among<Value>({real(), real(), std::complex<double>{real(), real()}});
      case 8:
        return Value(Callback([answer = anything()](const Values&) { return answer; }));
      default:
        return any_tensor();
    }
  }

  /// Mostly of the type of `sound`, so that it gets past the first checks.
  Value instead_of(const Value& sound) {
    if (between(0, 7) == 0) return anything();
    if (const auto* x = sound.as<Tensor>()) return instead_of(*x);
    if (const auto* number = sound.as<Scalar>()) {
      if (number->kind() == Kind::Bool) return number->integer() == 0;
      return number->kind() == Kind::Integer ? Value(integer()) : Value(real());
    }
    if (sound.as<std::string>()) return word();
    const auto* items = sound.as<Values>();
    if (items == nullptr || items->empty()) return anything();
    Values changed = *items;
    for (Value& item : changed) item = between(0, 1) == 0 ? instead_of(item) : item;
    changed.resize(changed.size() + among({0, 0, 0, 1, -1}), changed.front());
    return changed;
  }

 private:
  /// No machine has room for so many elements, and in 32 bits the number would pass for 2.
  static constexpr int64_t kHuge = (int64_t{1} << 44) + 2;

  int64_t integer() {
    constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
    if (between(0, 2) > 0) return between(-3, 6);
    return among<int64_t>({33, kHuge, -kHuge, kMost / 2 + 1, kMost, -kMost, -kMost - 1});
  }

  double real() {
    return among({0.0, -0.0, 0.5, 1.0, -1.5, 2.5, 5e-324, 1e-30, 1e30, -1e300, 0x1p63, HUGE_VAL,
                  -HUGE_VAL, std::nan("")});
  }

  DType dtype() { return static_cast<DType>(between(0, static_cast<int>(DType::Complex128))); }

  const char* word() {
    return among({"",        "?",    "\xff", "cpu",     "gpu:9",      "sum", "mean",
                  "none",    "SAME", "NHWC", "reflect", "nearest",    "fro", "int8",
                  "float64", "Adam", "SGD",  "relu",    "::-1, None", "ii"});
  }

  template <class Item>
  Values list_of(Item (Hostile::*item)()) {
    Values items(between(0, 3));
    for (Value& each : items) each = (this->*item)();
    return items;
  }

  Tensor any_tensor() {
    const Shape sizes = shape(4, {0, 1, 2, 2, 3, 3, 4});
    return filled(sizes, among({DType::Float32, DType::Int64, dtype()}));
  }

  Tensor instead_of(const Tensor& x) {
    Shape sizes = x.shape();
    if (x.ndim() == kMaxRank || std::ranges::count(sizes, kHuge) > 0) return any_tensor();
    if (x.ndim() > 1 && between(0, 9) == 0) return vast_and_empty(x);
    const int64_t way = between(0, 5);
    if (way == 0) return any_tensor();
    if (way == 1) return filled(sizes, dtype());
    if (way == 2) sizes.insert(sizes.begin() + between(0, x.ndim()), 1);
    if (way == 2 && between(0, 3) == 0) sizes.resize(kMaxRank, 1);
    if (way < 5 && !sizes.empty()) {
      const int64_t axis = between(0, std::ssize(sizes) - 1);
      sizes[axis] = among<int64_t>({0, 1, sizes[axis] + 1});
    }
    return filled(sizes, x.dtype());
  }

  /// It takes no memory, but a loop over one of its axes would never end.
  Tensor vast_and_empty(const Tensor& like) {
    Shape sizes = like.shape();
    const Ints axes = permutation(like.ndim());
    sizes[axes[0]] = 0, sizes[axes[1]] = kHuge;
    return zeros(sizes, like.dtype());
  }

  /// Small numbers in any layout, some or all of which may give way to an extreme one.
  Tensor filled(const Shape& sizes, DType type) {
    if (std::ssize(sizes) == kMaxRank) return ones(sizes, type);
    const Tensor small = tensor(sizes, type);
    if (between(0, 1) == 0) return small;
    // In 32 bits or fewer, an extreme size would be one that a machine slowly provides.
    const bool is_narrow = !is_inexact(type) && type != DType::Int64;
    const Scalar extreme = is_narrow ? Scalar(-1) : is_inexact(type) ? Scalar(real()) : integer();
    const Tensor every = expand(astype(to_tensor(extreme, dtype_for(extreme)), type), sizes);
    return between(0, 1) == 0 ? every : where(tensor(sizes, DType::Int8) > 0, every, small);
  }

  static DType dtype_for(const Scalar& number) {
    return number.kind() == Kind::Float ? DType::Float64 : DType::Int64;
  }
};

}  // namespace sampan
