#pragma once

#include <random>

#include "expect.h"

namespace sampan {

/// Seeded choices for property tests, the same under every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed = 2026) : engine_(seed) {}

  /// From `low` to `high`, both included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % static_cast<uint64_t>(high - low + 1));
  }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  Shape shape(int64_t most_axes, std::initializer_list<int64_t> sizes) {
    Shape shape(between(0, most_axes));
    for (int64_t& size : shape) size = among(sizes);
    return shape;
  }

  /// A shape that broadcasts to `shape`.
  Shape narrowed(Shape shape) {
    shape.erase(shape.begin(), shape.begin() + between(0, std::ssize(shape)) / 2);
    for (int64_t& size : shape) size = among<int64_t>({size, size, 1});
    return shape;
  }

  Ints permutation(int64_t n) {
    Ints order = all_axes(n);
    for (int64_t i = 1; i < n; ++i) std::swap(order[i], order[between(0, i)]);
    return order;
  }

  /// Small whole numbers, on which arithmetic is exact, laid out in memory in any way.
  Tensor tensor(const Shape& shape, DType dtype) {
    const Ints order = permutation(std::ssize(shape));
    Shape stored(shape.size());
    Values steps(shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const auto step = among<int64_t>({1, 1, 1, 2, -1});
      stored[order[axis]] = shape[axis] * std::abs(step);
      steps[order[axis]] = Slice{{}, {}, step};
    }
    std::vector<int8_t> elements(count(stored));
    for (int8_t& x : elements) x = static_cast<int8_t>(between(-4, 4));
    return transpose(index(cast(Tensor::from(elements, stored), dtype), steps), order);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace sampan
