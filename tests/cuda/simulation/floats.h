#pragma once

#include <bit>
#include <vector>

#include "backend/cpu/cpu.h"
#include "sampan/shape.h"

namespace sampan::simulation {

/// `x` cut to the 10 bits of mantissa that TF32 has.
inline float as_tf32(float x) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(x) & ~0x1FFFU);
}

/// A dense array of float32 in main memory.
struct Floats {
  explicit Floats(Shape shape)
      : layout(Layout::dense(std::move(shape))), elements(count(layout.shape)) {}
  explicit Floats(View from) : Floats(Shape(from.shape.begin(), from.shape.end())) {
    cpu_backend().copy(*this, from);
  }

  operator View() {
    return {reinterpret_cast<std::byte*>(elements.data()), DType::Float32, layout.shape,
            layout.strides};
  }

  Layout layout;
  std::vector<float> elements;
};

}  // namespace sampan::simulation
