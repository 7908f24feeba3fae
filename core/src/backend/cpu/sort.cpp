#include <algorithm>
#include <numeric>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lanes.h"
#include "backend/runs.h"

namespace sampan {
namespace {

/// A total order, in which NaN comes after every number.
constexpr auto before = [](auto a, auto b) { return a < b || (a == a && b != b); };

/// Calls `body.operator()<T>()` with a type that orders the values of a real dtype exactly.
template <class Body>
void with_key_type(DType dtype, Body body) {
  if (is_inexact(dtype)) return body.template operator()<double>();
  body.template operator()<int64_t>();
}

}  // namespace

void CpuBackend::arg_extreme(View out, View x, bool largest) {
  with_key_type(x.dtype, [&]<class T> {
    Lane<T> lane(x);
    Runs({out.lane_heads(), x.lane_heads()}).each_element([&](const auto& at) {
      lane.load(at[1]);
      // NaN is the extreme in both directions, as it is for `max` and `min`.
      auto best = lane.begin();
      for (auto it = best; it != lane.end() && *best == *best; ++it) {
        if (*it != *it || (largest ? *it > *best : *it < *best)) best = it;
      }
      element<int64_t>(at[0]) = best - lane.begin();
    });
  });
}

void CpuBackend::argsort(View out, View x, bool descending) {
  with_key_type(x.dtype, [&]<class T> {
    Lane<T> keys(x);
    Lane<int64_t> order(out);
    Runs({out.lane_heads(), x.lane_heads()}).each_element([&](const auto& at) {
      keys.load(at[1]);
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](int64_t i, int64_t j) {
        return descending ? before(keys[j], keys[i]) : before(keys[i], keys[j]);
      });
      order.store(at[0]);
    });
  });
}

void CpuBackend::search_sorted(View out, View sorted, View values, bool after) {
  with_key_type(sorted.dtype, [&]<class T> {
    Lane<T> keys(sorted), sought(values);
    Lane<int64_t> places(out);
    Runs({out.lane_heads(), sorted.lane_heads(), values.lane_heads()})
        .each_element([&](const auto& at) {
          keys.load(at[1]);
          sought.load(at[2]);
          std::ranges::transform(sought, places.begin(), [&](T value) {
            const auto passed = [&](T key) {
              return after ? !before(value, key) : before(key, value);
            };
            return std::partition_point(keys.begin(), keys.end(), passed) - keys.begin();
          });
          places.store(at[0]);
        });
  });
}

}  // namespace sampan
