// Kernels that move or look at elements, and compute nothing.
#include <cstring>

#include "backend/order.h"
#include "cuda/map.cuh"

namespace sampan::nv {
namespace {

struct Unchanged {
  template <class T>
  ANYWHERE T operator()(T x) const {
    return x;
  }
};

template <class T>
void move_as(CudaBackend& gpu, Runs runs, DType dtype, const Fault* unless) {
  if constexpr (sizeof(T) < 16)
    map_packs<1, T, T>(gpu, Unchanged(), runs, {dtype, dtype, dtype}, unless);
  const Walk<2> walk(runs);
  each(gpu, walk.size, [=] DEVICE(int64_t i) {
    const auto at = walk[i];
    if (!is_raised(unless)) element<T>(at[0]) = element<T>(at[1]);
  });
}

template <class T>
void convert_as(CudaBackend& gpu, Runs runs, DType to, DType from, const Fault* unless) {
  if constexpr (std::same_as<T, float>) {
    if (is_half(to) && !is_half(from))
      map_packs<1, HalfBits, float>(gpu, Unchanged(), runs, {to, from, from}, unless);
    if (to == DType::Float32)
      map_packs<1, float, HalfBits>(gpu, Unchanged(), runs, {to, from, from}, unless);
  }
  const Walk<2> walk(runs);
  each(gpu, walk.size, [=] DEVICE(int64_t i) {
    const auto at = walk[i];
    if (!is_raised(unless)) store(at[0], to, load<T>(at[1], from));
  });
}

template <class T>
void fill_as(CudaBackend& gpu, const Walk<1>& walk, const std::byte* given) {
  T value;
  std::memcpy(&value, given, sizeof(T));
  each(gpu, walk.size, [=] DEVICE(int64_t i) { element<T>(walk[i][0]) = value; });
}

template <class T>
void select_as(CudaBackend& gpu, const Walk<4>& walk) {
  each(gpu, walk.size, [=] DEVICE(int64_t i) {
    const auto at = walk[i];
    element<T>(at[0]) = element<T>(element<bool>(at[1]) ? at[2] : at[3]);
  });
}

template <class T>
void expect_as(CudaBackend& gpu, const Walk<1>& walk, DType dtype, double low, double high,
               Alarm alarm) {
  each(gpu, walk.size, [=] DEVICE(int64_t i) {
    const T x = load<T>(walk[i][0], dtype);
    if (!(low <= x && x <= high)) raise(alarm, x);
  });
}

}  // namespace

void convert(CudaBackend& gpu, View out, View x, const Fault* unless) {
  gpu.expect_here({out, x});
  const Runs runs({out, x});
  if (out.dtype == x.dtype)
    return with_size_of(x.dtype, [&]<class T> { move_as<T>(gpu, runs, x.dtype, unless); });
  with_compute_type(x.dtype,
                    [&]<class T> { convert_as<OnGpu<T>>(gpu, runs, out.dtype, x.dtype, unless); });
}

void fill_with(CudaBackend& gpu, View out, const std::byte* element) {
  with_size_of(out.dtype, [&]<class T> { fill_as<T>(gpu, Walk<1>(gpu, {out}), element); });
}

void CudaBackend::select(View out, View condition, View x, View y) {
  const Walk<4> walk(*this, {out, condition, x, y});
  with_size_of(out.dtype, [&]<class T> { select_as<T>(*this, walk); });
}

void CudaBackend::expect_within(View x, double low, double high, Refusal refuse) {
  const Walk<1> walk(*this, {x});
  const Alarm outside = alarm(std::move(refuse));
  with_key_type(x.dtype, [&]<class T> { expect_as<T>(*this, walk, x.dtype, low, high, outside); });
}

}  // namespace sampan::nv
