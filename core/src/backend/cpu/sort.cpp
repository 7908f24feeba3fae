#include <algorithm>
#include <limits>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lanes.h"
#include "backend/cpu/radix.h"
#include "backend/cpu/walk.h"
#include "backend/order.h"

namespace sampan {
namespace {

/// Sorts each lane as numbers of the type `T`, which is as wide as `Key`.
template <class T, class Key>
void argsort_as(Runs& lanes, View out, View x, bool descending) {
  const size_t n = x.shape.back();
  const Scratch<Ranked<Key>> items(n), spare(n);
  const int64_t step = out.lane_step();
  lanes.each_element([&](const auto& at) {
    const T* values = dense({at[1], x.dtype, x.lane_step()}, n, reinterpret_cast<T*>(spare.data()));
    for (size_t i = 0; i < n; ++i) {
      const Key key = radix_key<Key>(values[i]);
      items.data()[i] = {descending ? ~key : key, static_cast<Key>(i)};
    }
    const Ranked<Key>* sorted = radix_sort(items.data(), spare.data(), n);
    for (size_t i = 0; i < n; ++i)
      element<int64_t>(at[0] + static_cast<int64_t>(i) * step) = sorted[i].position;
  });
}

}  // namespace

bool CpuBackend::arg_extreme(View out, View x, bool largest) {
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 6 * x.shape.back(), [&](Runs& lanes) {
    with_key_type(x.dtype, [&]<class T> {
      Lane<T> lane(x);
      lanes.each_element([&](const auto& at) {
        lane.load(at[1]);
        // NaN is the extreme in both directions, as it is for `max` and `min`.
        auto best = lane.begin();
        for (auto it = best; it != lane.end() && *best == *best; ++it) {
          if (*it != *it || (largest ? *it > *best : *it < *best)) best = it;
        }
        element<int64_t>(at[0]) = best - lane.begin();
      });
    });
  });
  return true;
}

void CpuBackend::argsort(View out, View x, bool descending) {
  if (x.size() == 0) return;
  const bool is_narrow = compute_dtype(x.dtype) == DType::Float32 &&
                         x.shape.back() <= std::numeric_limits<uint32_t>::max();
  const auto sort = is_narrow             ? argsort_as<float, uint32_t>
                    : is_inexact(x.dtype) ? argsort_as<double, uint64_t>
                                          : argsort_as<int64_t, uint64_t>;
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 50 * x.shape.back(), [&](Runs& lanes) { sort(lanes, out, x, descending); });
}

bool CpuBackend::search_sorted(View out, View sorted, View values, bool after) {
  Runs whole({out.lane_heads(), sorted.lane_heads(), values.lane_heads()});
  each_piece(whole, 0, 50 * values.shape.back(), [&](Runs& lanes) {
    with_key_type(sorted.dtype, [&]<class T> {
      Lane<T> keys(sorted), sought(values);
      Lane<int64_t> places(out);
      lanes.each_element([&](const auto& at) {
        keys.load(at[1]);
        sought.load(at[2]);
        std::ranges::transform(sought, places.begin(), [&](T value) {
          const auto passed = [&](T key) { return belongs_past(value, key, after); };
          return std::partition_point(keys.begin(), keys.end(), passed) - keys.begin();
        });
        places.store(at[0]);
      });
    });
  });
  return true;
}

}  // namespace sampan
