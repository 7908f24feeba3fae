// Elementwise kernels. A functor is compiled only into a loop over dense arrays of a compute type;
// one driver, shared by all of them, stages whatever is strided, broadcast or narrow.
#include <algorithm>

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/dense.h"
#include "backend/cpu/simd/exp.h"
#include "backend/cpu/simd/wide.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

constexpr int kMaxArrays = 3;

template <class F, class... Others>
concept OneOf = (std::same_as<F, Others> || ...);

/// The output and then the inputs of a loop.
struct Arrays {
  std::byte* data[kMaxArrays];
  /// The input whose one element stands for all, or 0.
  int constant;
};

/// A functor's loop with its types erased.
struct Loop {
  const void* functor = nullptr;
  void (*run)(const void* functor, const Arrays& arrays, size_t n) = nullptr;
  DType operand{}, result{};
  bool is_vectorised = false;
};

/// Each loop of batches makes WebAssembly's download larger. Its two lanes of float64 gain little
/// beyond plain arithmetic, and some functors are too rare to pay.
template <class T, class F>
constexpr bool kPaysInWasm =
    std::same_as<T, double> ? OneOf<F, fn::Add, fn::Subtract, fn::Multiply, fn::Divide, fn::Sqrt>
                            : !OneOf<F, fn::LogAddExp, fn::Elu, fn::Frac, fn::Threshold, fn::Shrink,
                                     fn::NanToNum, fn::Huber, fn::SignedGate, fn::Lerp>;

template <class T, class F, size_t... input>
constexpr bool kUsesBatches =
    Vectorised<F, decltype(T(input))...> && (!XSIMD_WITH_WASM || kPaysInWasm<T, F>);

template <class T, class F, size_t... input>
void run_loop(const void* functor, const Arrays& arrays, size_t n) {
  const F f = *static_cast<const F*>(functor);
  auto* out = &element<decltype(f(T(input)...))>(arrays.data[0]);
  const T* in[] = {&element<T>(arrays.data[input])...};
  if constexpr (std::same_as<T, float> && std::same_as<decltype(out), bool*> &&
                !std::same_as<F, fn::Close>) {
    SAMPAN_VECTORISE
    for (size_t i = 0; i < n; ++i) out[i] = f(in[input - 1][i]...);
  } else if constexpr (!kUsesBatches<T, F, input...>) {
    for (size_t i = 0; i < n; ++i) out[i] = f(in[input - 1][i]...);
  } else if constexpr (sizeof...(input) == 1) {
    fill_with(out, n, f, in[0]);
  } else if (arrays.constant == 1) {
    fill_with(out, n, [f, x = Batch<T>(*in[0])](auto y) { return f(x, y); }, in[1]);
  } else if (arrays.constant == 2) {
    fill_with(out, n, [f, y = Batch<T>(*in[1])](auto x) { return f(x, y); }, in[0]);
  } else if constexpr (!OneOf<F, fn::Add, fn::Subtract, fn::Multiply, fn::IfPositive>) {
    fill_with(out, n, f, in[0], in[1]);
  } else {
    each_batch_by_lines<T>(n, [&](auto at) { at.store(out, f(at.load(in[0]), at.load(in[1]))); });
  }
}

template <class F, size_t... input>
void run_wide_loop(const void* functor, const Arrays& arrays, size_t n) {
  fill_wide(&element<double>(arrays.data[0]), n, *static_cast<const F*>(functor),
            &element<double>(arrays.data[input])...);
}

/// The functor still takes int64, and the compiler narrows its steps to `T`.
template <class T, class F>
void run_narrow_loop(const void* /*functor*/, const Arrays& arrays, size_t n) {
  using Result =
      std::conditional_t<std::same_as<decltype(F()(int64_t(), int64_t())), bool>, bool, T>;
  auto* out = &element<Result>(arrays.data[0]);
  const T *x = &element<T>(arrays.data[1]), *y = &element<T>(arrays.data[2]);
  SAMPAN_VECTORISE
  for (size_t i = 0; i < n; ++i) out[i] = static_cast<Result>(F()(int64_t{x[i]}, int64_t{y[i]}));
}

/// The same for complex64, which is still computed in float64.
template <class F, size_t... input>
void run_complex_loop(const void* /*functor*/, const Arrays& arrays, size_t n) {
  auto* out = &element<float>(arrays.data[0]);
  const float* in[] = {&element<float>(arrays.data[input])...};
  for (size_t i = 0; i < 2 * n; i += 2) {
    const auto z = F()(std::complex<double>(in[input - 1][i], in[input - 1][i + 1])...);
    out[i] = static_cast<float>(z.real()), out[i + 1] = static_cast<float>(z.imag());
  }
}

/// A loop that needs no staging in int64, if the functor has one for operands of this dtype.
template <class F>
Loop narrow_loop_of(DType dtype) {
  using namespace fn;
  constexpr bool is_bitwise = OneOf<F, BitAnd, BitOr, BitXor>;
  constexpr bool compares = OneOf<F, Equal, NotEqual, Less, LessEqual>;
  const DType result = compares ? DType::Bool : dtype;
  if constexpr (is_bitwise || compares || OneOf<F, Add, Subtract, Multiply, Maximum, Minimum>) {
    if (dtype == DType::Int32) return {nullptr, run_narrow_loop<int32_t, F>, dtype, result};
    if constexpr (!XSIMD_WITH_WASM) {
      if (dtype == DType::Int8) return {nullptr, run_narrow_loop<int8_t, F>, dtype, result};
      if (dtype == DType::Int16) return {nullptr, run_narrow_loop<int16_t, F>, dtype, result};
    }
    if (dtype == DType::UInt8 || (dtype == DType::Bool && (is_bitwise || compares)))
      return {nullptr, run_narrow_loop<uint8_t, F>, dtype, result};
  }
  return {};
}

template <class T, size_t... input, class F>
Loop loop_of(const F& f) {
  if constexpr (std::same_as<T, float> && HasWideForm<F, decltype(input)...>) {
    return {&f, run_wide_loop<F, input...>, DType::Float64, DType::Float64};
  } else if constexpr (requires(const T* x) { f(x[input]...); }) {
    return {&f, run_loop<T, F, input...>, dtype_of<T>(), dtype_of<decltype(f(T(input)...))>(),
            kUsesBatches<T, F, input...>};
  } else {
    return {};  // Ops refuse these dtypes before they reach a kernel.
  }
}

void drive(const Loop& loop, std::initializer_list<View> views, Runs& run) {
  const int count = static_cast<int>(views.size());
  alignas(64) std::byte staged[kMaxArrays][kChunk * size_of(DType::Complex128)];
  const std::byte* repeated[kMaxArrays] = {};  // The element that a staged chunk is full of.
  Strip strips[kMaxArrays];
  DType dtypes[kMaxArrays];
  bool direct[kMaxArrays];
  Arrays arrays{};

  run.favor_long_runs();
  int64_t chunk = run.length;
  for (int i = 0; i < count; ++i) {
    const DType stored = views.begin()[i].dtype;
    dtypes[i] = i == 0 ? loop.result : loop.operand;
    strips[i] = {nullptr, stored, run.length == 1 ? size_of(stored) : run.steps[i]};
    direct[i] = strips[i].is_dense(dtypes[i]);
    if (loop.is_vectorised && count == 3 && i > 0 && strips[i].step == 0 && arrays.constant == 0) {
      arrays.constant = i;
      direct[i] = stored == dtypes[i];
    } else if (!direct[i]) {
      chunk = kChunk;
    }
  }

  for (; run; run.next()) {
    for (int64_t first = 0; first < run.length; first += chunk) {
      const int64_t n = std::min(chunk, run.length - first);
      for (int i = 0; i < count; ++i) {
        strips[i].data = run.at[i] + first * strips[i].step;
        arrays.data[i] = direct[i] ? strips[i].data : staged[i];
        if (i == 0 || direct[i] || strips[i].data == repeated[i]) continue;
        if (strips[i].step == 0) repeated[i] = strips[i].data;
        convert({staged[i], dtypes[i], size_of(dtypes[i])}, strips[i],
                i == arrays.constant ? 1 : n);
      }
      loop.run(loop.functor, arrays, n);
      if (!direct[0]) convert(strips[0], {staged[0], dtypes[0], size_of(dtypes[0])}, n);
    }
  }
}

void drive(const Loop& loop, std::initializer_list<View> views) {
  Runs whole(views);
  each_piece(whole, 0, loop.is_vectorised ? 1 : 8, [&](Runs& run) { drive(loop, views, run); });
}

template <size_t... input, class Functors>
Loop select_loop(const Functors& functor, DType dtype, bool is_complex64) {
  return std::visit(
      [&]<class F>(const F& f) -> Loop {
        if constexpr (!XSIMD_WITH_WASM && OneOf<F, fn::Add, fn::Subtract, fn::Multiply, fn::Conj>) {
          if (is_complex64) return {nullptr, run_complex_loop<F, input...>, dtype, dtype};
        }
        return with_compute_type(dtype, [&]<class T> { return loop_of<T, input...>(f); });
      },
      functor);
}

}  // namespace

void SimdBackend::map(const fn::Unary& f, View out, View x) {
  drive(select_loop<1>(f, x.dtype, x.dtype == DType::Complex64), {out, x});
}

void SimdBackend::map(const fn::Binary& f, View out, View x, View y) {
  const Loop narrow =
      std::visit([&]<class F>(const F& /*f*/) { return narrow_loop_of<F>(x.dtype); }, f);
  const bool are_alike = x.dtype == y.dtype;
  drive(narrow.run && are_alike
            ? narrow
            : select_loop<1, 2>(f, x.dtype, are_alike && x.dtype == DType::Complex64),
        {out, x, y});
}

}  // namespace sampan
