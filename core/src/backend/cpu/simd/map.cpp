// Elementwise kernels. A functor is compiled only into a loop over dense arrays of a compute type;
// one driver, shared by all of them, stages whatever is strided, broadcast or narrow.
#include <algorithm>

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

template <class F, class Out, class... T>
void apply(const F f, size_t n, Out* out, const T*... in) {
  if constexpr (Vectorised<F, T...>) {
    fill_with(out, n, f, in...);
  } else {
    for (size_t i = 0; i < n; ++i) out[i] = f(in[i]...);
  }
}

/// A functor's loop with its types erased. `arrays` holds the output and then the inputs.
struct Loop {
  const void* functor = nullptr;
  void (*run)(const void* functor, std::byte* const* arrays, size_t n) = nullptr;
  DType result{};
  /// That of one element, as threads.h counts it.
  int cost = 1;
};

template <class T, size_t... input, class F>
Loop loop_of(const F& f) {
  if constexpr (requires(const T* x) { f(x[input]...); }) {
    using Out = decltype(f(T(input)...));
    const auto run = [](const void* functor, std::byte* const* arrays, size_t n) {
      apply(*static_cast<const F*>(functor), n, &element<Out>(arrays[0]),
            &element<const T>(arrays[input])...);
    };
    return {&f, run, dtype_of<Out>(), Vectorised<F, decltype(T(input))...> ? 1 : 8};
  } else {
    return {};  // Ops refuse these dtypes before they reach a kernel.
  }
}

void drive(const Loop& loop, std::initializer_list<View> views, Runs& run) {
  constexpr int kMaxArrays = 3;
  const int arrays = static_cast<int>(views.size());
  alignas(64) std::byte staged[kMaxArrays][kChunk * size_of(DType::Complex128)];
  const std::byte* repeated[kMaxArrays] = {};  // The element that a staged chunk is full of.
  Strip strips[kMaxArrays];
  DType dtypes[kMaxArrays];
  bool direct[kMaxArrays];

  int64_t chunk = run.length;
  for (int i = 0; i < arrays; ++i) {
    const DType stored = views.begin()[i].dtype;
    dtypes[i] = i == 0 ? loop.result : compute_dtype(stored);
    strips[i] = {nullptr, stored, run.length == 1 ? size_of(stored) : run.steps[i]};
    direct[i] = strips[i].is_dense(dtypes[i]);
    if (!direct[i]) chunk = kChunk;
  }

  for (; run; run.next()) {
    for (int64_t first = 0; first < run.length; first += chunk) {
      const int64_t n = std::min(chunk, run.length - first);
      std::byte* at[kMaxArrays];
      for (int i = 0; i < arrays; ++i) {
        strips[i].data = run.at[i] + first * strips[i].step;
        at[i] = direct[i] ? strips[i].data : staged[i];
        if (i == 0 || direct[i] || strips[i].data == repeated[i]) continue;
        convert({staged[i], dtypes[i], size_of(dtypes[i])}, strips[i], n);
        if (strips[i].step == 0) repeated[i] = strips[i].data;
      }
      loop.run(loop.functor, at, n);
      if (!direct[0]) convert(strips[0], {staged[0], dtypes[0], size_of(dtypes[0])}, n);
    }
  }
}

void drive(const Loop& loop, std::initializer_list<View> views) {
  Runs whole(views);
  each_piece(whole, 0, loop.cost, [&](Runs& run) { drive(loop, views, run); });
}

template <size_t... input, class Functors>
Loop select_loop(const Functors& functor, DType dtype) {
  return std::visit(
      [&](const auto& f) {
        return with_compute_type(dtype, [&]<class T> { return loop_of<T, input...>(f); });
      },
      functor);
}

}  // namespace

void SimdBackend::map(const fn::Unary& f, View out, View x) {
  drive(select_loop<1>(f, x.dtype), {out, x});
}

void SimdBackend::map(const fn::Binary& f, View out, View x, View y) {
  drive(select_loop<1, 2>(f, x.dtype), {out, x, y});
}

}  // namespace sampan
