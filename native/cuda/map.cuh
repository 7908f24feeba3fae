// Applies a functor of `arity` operands. Floats that lie side by side are read 16 bytes at a time,
// also beside an operand that broadcasts. Anything else goes one element at a time.
#pragma once

#include <utility>

#include "cuda/elements.cuh"

namespace sampan::nv {

template <class T, int width>
struct alignas(sizeof(T) * width) Pack {
  T at[width];
};

template <class F, class T>
concept Divides = std::integral<T> && requires(T x) { F::divisor(x, x); };

/// A unary functor ignores `y`.
template <int arity, class F, class T>
ANYWHERE auto call(const F& f, T x, [[maybe_unused]] T y) {
  if constexpr (arity == 1) {
    return f(x);
  } else {
    return f(x, y);
  }
}

/// How the result and the operands are stored. A unary functor's `y` is its `x`.
struct DTypes {
  DType out, x, y;
};

template <int arity, class T, class F>
void map_elements(CudaBackend& gpu, F f, const Runs& runs, DTypes dtypes) {
  const Walk<arity + 1> walk(runs);
  Alarm alarm{};
  if constexpr (Divides<F, T>) alarm = gpu.alarm([](Scalar) { fn::refuse_zero_divisor(); });
  each(gpu, walk.size, [walk, f, dtypes, alarm] DEVICE(int64_t i) {
    const auto at = walk[i];
    const T x = load<T>(at[1], dtypes.x), y = arity == 2 ? load<T>(at[arity], dtypes.y) : x;
    if constexpr (Divides<F, T>) {
      if (F::divisor(x, y) == 0) return raise(alarm, 0), store(at[0], dtypes.out, T(0));
    }
    static_cast<void>(alarm);
    store(at[0], dtypes.out, call<arity>(f, x, y));
  });
}

template <class T, int width>
DEVICE Pack<T, width> load_pack(std::byte* at, bool repeats) {
  if (!repeats) return element<Pack<T, width>>(at);
  Pack<T, width> pack;
  for (T& x : pack.at) x = element<T>(at);
  return pack;
}

template <int arity, class T, int width, class F>
void map_packs(CudaBackend& gpu, F f, const Runs& runs) {
  using Result = decltype(call<arity>(f, T(), T()));
  const Walk<arity + 1> walk(runs);
  each(gpu, walk.size / width, [=] DEVICE(int64_t i) {
    const auto at = walk[i * width];
    const auto x = load_pack<T, width>(at[1], walk.axes[0].steps[1] == 0);
    const auto y = arity == 2 ? load_pack<T, width>(at[arity], walk.axes[0].steps[arity] == 0) : x;
    Pack<Result, width> results;
    for (int j = 0; j < width; ++j) results.at[j] = call<arity>(f, x.at[j], y.at[j]);
    element<Pack<Result, width>>(at[0]) = results;
  });
}

/// Whether each run of a view is one repeated element, or dense and aligned for packs.
inline bool comes_in_packs(const Runs& runs, int view, int64_t size, int width) {
  if (runs.steps[view] == 0) return view > 0;
  auto starts = reinterpret_cast<uintptr_t>(runs.at[view]);
  for (int i = 0; i + 1 < runs.axes(); ++i) starts |= runs.axis(i).steps[view];
  return runs.steps[view] == size && starts % (size * width) == 0;
}

template <int arity, class T, class F>
void map_as(CudaBackend& gpu, F f, Runs runs, DTypes dtypes) {
  if constexpr (std::floating_point<T>) {
    constexpr int width = 16 / sizeof(T);
    // Beside a wide number, the result is narrower than the operands.
    using Result = decltype(call<arity>(f, T(), T()));
    bool is_packed = dtypes.x == kDType<T> && dtypes.y == kDType<T> &&
                     std::cmp_equal(size_of(dtypes.out), sizeof(Result));
    for (int view = 0; view <= arity; ++view)
      is_packed &= comes_in_packs(runs, view, size_of(view == 0 ? dtypes.out : dtypes.x), width);
    if (is_packed) {
      const int last = runs.axes() - 1;
      const int64_t packed = runs.length / width * width;
      map_packs<arity, T, width>(gpu, f, runs.piece(last, 0, packed));
      runs = runs.piece(last, packed, runs.length);
    }
  }
  map_elements<arity, T>(gpu, f, runs, dtypes);
}

/// The views are the result and then the operands.
template <class Functors, class... Views>
void map_any(CudaBackend& gpu, const Functors& functor, View out, View x, Views... y) {
  gpu.expect_here({out, x, y...});
  if (out.size() == 0) return;
  constexpr int arity = 1 + sizeof...(y);
  const Runs runs({out, x, y...});
  const DTypes dtypes{out.dtype, x.dtype, std::array{x.dtype, y.dtype...}.back()};
  const auto run = [&]<class F>(F f) {
    with_compute_type(x.dtype, [&]<class Host> {
      using T = OnGpu<Host>;
      if constexpr (arity == 1 ? std::invocable<F, T> : std::invocable<F, T, T>)
        map_as<arity, T>(gpu, f, runs, dtypes);
    });
  };
  std::visit(run, functor);
}

}  // namespace sampan::nv
