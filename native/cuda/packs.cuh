// Neighbouring elements, which a thread reads or writes at once.
#pragma once

#include "cuda/elements.cuh"

namespace sampan::nv {

template <class T, int width>
struct alignas(sizeof(T) * width) Pack {
  T at[width];
};

template <class S, int width>
DEVICE Pack<Computed<S>, width> decoded(Pack<S, width> stored, DType dtype) {
  Pack<Computed<S>, width> pack;
  for (int j = 0; j < width; ++j) pack.at[j] = decoded(stored.at[j], dtype);
  return pack;
}

/// The floats of a dense view, by the number of their pack.
template <class S, int width>
class Packs {
 public:
  using Element = Computed<S>;
  static constexpr int kWidth = width;

  explicit Packs(View x) : packs_(reinterpret_cast<Pack<S, width>*>(x.data)), dtype_(x.dtype) {}

  DEVICE Pack<Element, width> operator[](int64_t i) const { return decoded(packs_[i], dtype_); }

  /// Element j of the pack `i` becomes `value(j)`.
  template <class Value>
  DEVICE void set(int64_t i, Value value) const {
    Pack<S, width> pack;
    for (int j = 0; j < width; ++j) pack.at[j] = encoded<S>(value(j), dtype_);
    packs_[i] = pack;
  }

 private:
  Pack<S, width>* packs_;
  DType dtype_;
};

/// Calls `body.operator()<S>()` with the type in which floats of `dtype` are stored.
template <class Body>
void with_storage(DType dtype, Body body) {
  if (is_half(dtype)) return body.template operator()<HalfBits>();
  dtype == DType::Float32 ? body.template operator()<float>() : body.template operator()<double>();
}

/// Calls `body` with the `Packs` of views of one float dtype. Their width divides `length`.
template <class Body, class... Views>
void with_packs(int64_t length, Body body, Views... views) {
  const auto starts = (std::bit_cast<uintptr_t>(views.data) | ...);
  with_storage(std::array{views.dtype...}[0], [&]<class S> {
    constexpr int width = sizeof(S) == 8 ? 2 : 4;
    length % width == 0 && starts % sizeof(Pack<S, width>) == 0 ? body(Packs<S, width>(views)...)
                                                                : body(Packs<S, 1>(views)...);
  });
}

/// Among how many threads to share each of so many `columns`, for a fold over `rows` rows.
inline int64_t column_parts(int64_t rows, int64_t columns) {
  constexpr int64_t kThreads = 1 << 17;
  return std::min((kThreads - 1) / columns + 1, (rows + 7) / 8);
}

}  // namespace sampan::nv
