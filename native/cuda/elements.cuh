// How a thread finds, reads and writes an element.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuda/std/complex>

#include "backend/elements.h"
#include "backend/runs.h"
#include "cuda/divisor.h"
#include "cuda/launch.cuh"

namespace sampan::nv {

template <class T>
using Complex = ::cuda::std::complex<T>;

/// The type that stands for `T` on a GPU.
template <class T>
using OnGpu = std::conditional_t<ComplexElement<T>, Complex<double>, T>;

template <class T>
inline constexpr DType kDType = dtype_of<T>();
template <>
inline constexpr DType kDType<Complex<double>> = DType::Complex128;

/// A float16 or a bfloat16. A kernel learns which as it runs, and so is compiled once for both.
enum class HalfBits : uint16_t {};

/// The type in which a kernel computes with what is stored as `S`.
template <class S>
using Computed = std::conditional_t<std::same_as<S, HalfBits>, float, S>;

template <class S>
DEVICE Computed<S> decoded(S x, [[maybe_unused]] DType dtype) {
  if constexpr (std::same_as<S, HalfBits>) {
    const auto bits = static_cast<uint16_t>(x);
    return dtype == DType::Float16 ? __half2float(__half_raw{bits})
                                   : __bfloat162float(__nv_bfloat16_raw{bits});
  } else {
    return x;
  }
}

template <class S>
DEVICE S encoded(Computed<S> x, [[maybe_unused]] DType dtype) {
  if constexpr (std::same_as<S, HalfBits>) {
    return S{dtype == DType::Float16 ? __half_raw(__float2half_rn(x)).x
                                     : __nv_bfloat16_raw(__float2bfloat16_rn(x)).x};
  } else {
    return x;
  }
}

template <class T, int i = 0>
DEVICE T load_listed(std::byte* at, DType dtype) {
  if constexpr (i + 1 < kDTypeCount) {
    if (dtype != static_cast<DType>(i)) return load_listed<T, i + 1>(at, dtype);
  }
  return cast_element<T>(element<std::tuple_element_t<i, Elements<Complex>>>(at));
}

template <class T, int i = 0>
DEVICE void store_listed(std::byte* at, DType dtype, T value) {
  if constexpr (i + 1 < kDTypeCount) {
    if (dtype != static_cast<DType>(i)) return store_listed<T, i + 1>(at, dtype, value);
  }
  using Stored = std::tuple_element_t<i, Elements<Complex>>;
  element<Stored>(at) = cast_element<Stored>(value);
}

// Kernels share these, and so exist only for the four types that they compute in.
template <class T>
DEVICE OUT_OF_LINE T load_cast(std::byte* at, DType dtype) {
  return load_listed<T>(at, dtype);
}
template <class T>
DEVICE OUT_OF_LINE void store_cast(std::byte* at, DType dtype, T value) {
  store_listed(at, dtype, value);
}

template <class T>
DEVICE T load(std::byte* at, DType dtype) {
  if constexpr (std::same_as<T, float>) {
    if (is_half(dtype)) return decoded(element<HalfBits>(at), dtype);
  }
  return dtype == kDType<T> ? element<T>(at) : load_cast<T>(at, dtype);
}

template <class T>
DEVICE void store(std::byte* at, DType dtype, T value) {
  if constexpr (std::same_as<T, float>) {
    if (is_half(dtype)) return void(element<HalfBits>(at) = encoded<HalfBits>(value, dtype));
  }
  dtype == kDType<T> ? void(element<T>(at) = value) : store_cast(at, dtype, value);
}

/// Finds the `i`th element of `N` views at once, in the order in which `Runs` visits them.
template <int N, int kRank = kMaxRank>
struct Walk {
  struct Axis {
    Divisor size;
    int64_t steps[N];
  };
  struct Addresses {
    std::byte* at[N];
    DEVICE std::byte* operator[](int view) const { return at[view]; }
  };

  explicit Walk(const Runs& runs) : size(runs.size()), rank(runs.axes()) {
    std::copy_n(runs.at.begin(), N, first.at);
    for (int i = 0; i < rank; ++i) {
      const Runs::Axis axis = runs.axis(rank - 1 - i);
      axes[i].size = Divisor(axis.size);
      std::copy_n(axis.steps.begin(), N, axes[i].steps);
    }
  }
  Walk(const CudaBackend& gpu, std::initializer_list<View> views) : Walk(Runs(views)) {
    gpu.expect_here(views);
  }

  DEVICE Addresses operator[](int64_t i) const {
    Addresses found = first;
    for (int a = 0; a < rank; ++a) {
      // The outermost axis needs no division, so dense views need none at all.
      const int64_t outer = a + 1 < rank ? i / axes[a].size : 0;
      const int64_t along = i - outer * axes[a].size.value();
      for (int view = 0; view < N; ++view) found.at[view] += along * axes[a].steps[view];
      i = outer;
    }
    return found;
  }

  int64_t size;
  int rank;
  Addresses first;
  /// The innermost comes first.
  Axis axes[kRank];
};

template <class T>
DEVICE void raise(Alarm alarm, T element) {
  if (!claim(&alarm.fault->alarm, alarm.number)) return;
  alarm.fault->is_whole = std::integral<T>;
  if constexpr (std::integral<T>) {
    alarm.fault->whole = element;
  } else {
    alarm.fault->real = element;
  }
}

}  // namespace sampan::nv
