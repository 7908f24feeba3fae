#include <thrust/sort.h>

#include "backend/order.h"
#include "cuda/segments.cuh"

namespace sampan::nv {
namespace {

/// Sorts all lanes as one: by value, and then by lane. A `Key` of 32 bits leaves room for the lane
/// above it, so that one sort does both.
template <class T, class Key>
void argsort_as(CudaBackend& gpu, View out, View x, bool descending) {
  const Walk<2> lanes(gpu, {out.lane_heads(), x.lane_heads()});
  const int64_t size = x.size(), length = x.shape.back();
  const Buffer key_room(gpu, Shape{size}, DType::Int64), order_room(gpu, Shape{size}, DType::Int64);
  auto* keys = key_room.data<uint64_t>();
  auto* order = order_room.data<int64_t>();

  each(gpu, size, [=, step = x.lane_step(), dtype = x.dtype] DEVICE(int64_t i) {
    const uint64_t lane = i / length;
    const Key key = radix_key<Key>(load<T>(lanes[lane][1] + i % length * step, dtype));
    keys[i] = (sizeof(Key) == 4 ? lane << 32 : 0) | (descending ? ~key : key);
    order[i] = i;
  });
  sort_pairs(gpu, keys, order, size);
  if (sizeof(Key) == 8 && lanes.size > 1) {
    each(gpu, size, [=] DEVICE(int64_t i) { keys[i] = order[i] / length; });
    sort_pairs(gpu, keys, order, size);
  }
  each(gpu, size, [=, step = out.lane_step()] DEVICE(int64_t i) {
    element<int64_t>(lanes[i / length][0] + i % length * step) = order[i] % length;
  });
}

template <class T>
void search_as(CudaBackend& gpu, View out, View sorted, View values, bool after) {
  const Walk<3> lanes(gpu, {out.lane_heads(), sorted.lane_heads(), values.lane_heads()});
  const int64_t sought = out.shape.back(), length = sorted.shape.back();
  const int64_t out_step = out.lane_step(), key_step = sorted.lane_step(),
                step = values.lane_step();
  const DType key_dtype = sorted.dtype, dtype = values.dtype;
  each(gpu, out.size(), [=] DEVICE(int64_t i) {
    const auto at = lanes[i / sought];
    const T value = load<T>(at[2] + i % sought * step, dtype);
    int64_t low = 0;
    for (int64_t high = length; low < high;) {
      const int64_t middle = low + (high - low) / 2;
      const T key = load<T>(at[1] + middle * key_step, key_dtype);
      belongs_past(value, key, after) ? low = middle + 1 : high = middle;
    }
    element<int64_t>(at[0] + i % sought * out_step) = low;
  });
}

}  // namespace

void sort_pairs(CudaBackend& gpu, uint64_t* keys, int64_t* values, int64_t n) {
  thrust::stable_sort_by_key(on(gpu), keys, keys + n, values);
}

void CudaBackend::argsort(View out, View x, bool descending) {
  if (x.size() == 0) return;
  const bool is_narrow =
      compute_dtype(x.dtype) == DType::Float32 && x.size() / x.shape.back() <= UINT32_MAX;
  if (is_narrow) return argsort_as<float, uint32_t>(*this, out, x, descending);
  with_key_type(x.dtype, [&]<class T> { argsort_as<T, uint64_t>(*this, out, x, descending); });
}

bool CudaBackend::search_sorted(View out, View sorted, View values, bool after) {
  with_key_type(sorted.dtype, [&]<class T> { search_as<T>(*this, out, sorted, values, after); });
  return true;
}

}  // namespace sampan::nv
