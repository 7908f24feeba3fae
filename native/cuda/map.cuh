// Applies a functor of `arity` operands. Floats that lie side by side are read 16 bytes at a time,
// also beside an operand that broadcasts. Anything else goes one element at a time.
#pragma once

#include <utility>

#include "cuda/packs.cuh"

namespace sampan::nv {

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
  if (runs.size() == 0) return;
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

/// An operand that broadcasts along the runs. A float may be of any dtype that is computed in `T`.
template <class T, int width>
DEVICE Pack<T, width> repeated(std::byte* at, [[maybe_unused]] DType dtype) {
  Pack<T, width> pack;
  if constexpr (std::floating_point<T>) {
    pack.at[0] = load<T>(at, dtype);
  } else {
    pack.at[0] = element<T>(at);
  }
  for (int j = 1; j < width; ++j) pack.at[j] = pack.at[0];
  return pack;
}

/// Whether each run of a view is one repeated element, or dense and aligned for packs of `S`.
template <class S, int width>
bool comes_in_packs(const Runs& runs, int view, DType dtype) {
  if (runs.steps[view] == 0) return view > 0;
  auto starts = reinterpret_cast<uintptr_t>(runs.at[view]);
  for (int i = 0; i + 1 < runs.axes(); ++i) starts |= runs.axis(i).steps[view];
  return size_of(dtype) == sizeof(S) && runs.steps[view] == sizeof(S) &&
         starts % sizeof(Pack<S, width>) == 0;
}

/// Maps the whole packs of each run, if the views are stored as these types, and leaves in `runs`
/// what is still to do. Nothing is written if `unless` holds an alarm by then.
template <int arity, class Out, class X, class Y = X, class F>
void map_packs(CudaBackend& gpu, F f, Runs& runs, DTypes dtypes, const Fault* unless = nullptr) {
  // A launch takes longer with the room for more axes.
  constexpr int kRank = 4, width = 16 / std::max({sizeof(Out), sizeof(X), sizeof(Y)});
  if (runs.length < width || runs.axes() > kRank ||
      !comes_in_packs<Out, width>(runs, 0, dtypes.out) ||
      !comes_in_packs<X, width>(runs, 1, dtypes.x) ||
      !comes_in_packs<Y, width>(runs, arity, dtypes.y))
    return;
  const int last = runs.axes() - 1;
  const int64_t packed = runs.length / width * width;
  const Walk<arity + 1, kRank> walk(runs.piece(last, 0, packed));
  runs = runs.piece(last, packed, runs.length);
  each(gpu, walk.size / width, [=] DEVICE(int64_t i) {
    const auto at = walk[i * width];
    const bool x_moves = walk.axes[0].steps[1] != 0, y_moves = walk.axes[0].steps[arity] != 0;
    // Both reads are on their way before either is used.
    const auto stored_x = x_moves ? element<Pack<X, width>>(at[1]) : Pack<X, width>{};
    const auto stored_y = y_moves ? element<Pack<Y, width>>(at[arity]) : Pack<Y, width>{};
    const auto x =
        x_moves ? decoded(stored_x, dtypes.x) : repeated<Computed<X>, width>(at[1], dtypes.x);
    const auto y =
        y_moves ? decoded(stored_y, dtypes.y) : repeated<Computed<Y>, width>(at[arity], dtypes.y);
    Pack<Out, width> results;
    for (int j = 0; j < width; ++j)
      results.at[j] = encoded<Out>(call<arity>(f, x.at[j], y.at[j]), dtypes.out);
    if (!is_raised(unless)) element<Pack<Out, width>>(at[0]) = results;
  });
}

template <int arity, class T, class F>
void map_as(CudaBackend& gpu, F f, Runs runs, DTypes dtypes) {
  using Result = decltype(call<arity>(f, T(), T()));
  if constexpr (std::floating_point<T>) map_packs<arity, Result, T>(gpu, f, runs, dtypes);
  if constexpr (std::same_as<T, float> && std::same_as<Result, float>)
    map_packs<arity, HalfBits, HalfBits>(gpu, f, runs, dtypes);
  if constexpr (std::same_as<T, float> && std::same_as<F, fn::Add>) {
    // Gradients of 16 bits add up in float32.
    map_packs<arity, float, float, HalfBits>(gpu, f, runs, dtypes);
    map_packs<arity, float, HalfBits, float>(gpu, f, runs, dtypes);
    map_packs<arity, float, HalfBits>(gpu, f, runs, dtypes);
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
