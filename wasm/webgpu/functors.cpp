// Instantiates the core's scalar maths for WebGPU. This is never linked: the compiler reduces it to
// LLVM's IR, which scripts/wgsl translates.
#include "backend/functors.h"

#include <utility>

#include "backend/half.h"

namespace sampan::webgpu {

// The translator reads a function's kind, the functor's position and name, and the type from its
// mangled name. `f` stays a pointer, so that its fields become loads.
#define SHADER [[gnu::used, gnu::flatten]]

template <size_t position, class F, class T>
SHADER auto unary(const F* f, T x) {
  return (*f)(x);
}

template <size_t position, class F, class T>
SHADER auto binary(const F* f, T x, T y) {
  return (*f)(x, y);
}

template <size_t position, class F, class T>
SHADER T identity(const F* /*f*/) {
  return F::template kIdentity<T>;
}

template <size_t position, class F, class T>
SHADER T update(const F* __restrict f, T x, T g, T* __restrict state) {
  return (*f)(x, g, state);
}

template <class Functors, size_t i, class T, class F = std::variant_alternative_t<i, Functors>>
void instantiate() {
  if constexpr (std::invocable<F, T>) unary<i, F, T>({}, {});
  if constexpr (std::invocable<F, T, T>) {
    if constexpr (std::same_as<Functors, fn::Fold>) {
      identity<i, F, T>({});
    } else {
      binary<i, F, T>({}, {}, {});
    }
  }
  if constexpr (std::same_as<T, float> && std::invocable<F, T, T, T*>)
    update<i, F, T>({}, {}, {}, {});
}

template <class Functors, size_t... i>
void instantiate(std::index_sequence<i...> /*positions*/) {
  ((instantiate<Functors, i, float>(), instantiate<Functors, i, double>(),
    instantiate<Functors, i, int64_t>()),
   ...);
}

template <class... Functors>
void instantiate_all() {
  (instantiate<Functors>(std::make_index_sequence<std::variant_size_v<Functors>>()), ...);
}

void shaders() { instantiate_all<fn::Unary, fn::Binary, fn::Fold, fn::Update>(); }

// These keep their names.
extern "C" {
uint32_t pack_float16(float x) { return std::bit_cast<uint16_t>(Float16(x)); }
uint32_t pack_bfloat16(float x) { return std::bit_cast<uint16_t>(BFloat16(x)); }
float unpack_float16(uint16_t bits) { return static_cast<float>(std::bit_cast<Float16>(bits)); }
float unpack_bfloat16(uint16_t bits) { return static_cast<float>(std::bit_cast<BFloat16>(bits)); }
}

}  // namespace sampan::webgpu
