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

/// The first position of the highest `rank`. Blocks are searched by a loop with no branch.
template <class Key, class T>
size_t first_highest(const T* x, size_t n, auto rank) {
  constexpr size_t kSearched = 128;
  size_t place = 0;
  Key best = 0;
  for (size_t first = 0; first < n; first += kSearched) {
    Key highest = 0;
    for (size_t i = first; i < std::min(n, first + kSearched); ++i)
      highest = std::max(highest, rank(x[i]));
    if (highest > best) best = highest, place = first;
  }
  while (place + 1 < n && rank(x[place]) != best) ++place;
  return place;
}

template <class T, class Key>
void arg_extreme_as(Runs& lanes, View x, bool largest) {
  const size_t n = as_length(x.shape.back());
  const Scratch<T> room(n);
  const Key flip = largest ? 0 : ~Key{0};
  lanes.each_element([&](const auto& at) {
    const T* values = dense({at[1], x.dtype, x.lane_step()}, n, room.data());
    // NaN is the extreme in both directions, as it is for `max` and `min`.
    element<int64_t>(at[0]) = first_highest<Key>(
        values, n, [flip](T y) -> Key { return (radix_key<Key>(y) ^ flip) | -Key{is_nan(y)}; });
  });
}

/// How many of `sorted` are below `key`, or not above it. It has no branch on the comparisons.
size_t count_before(const std::vector<uint64_t>& sorted, uint64_t key, bool or_equal) {
  if (or_equal && key++ == UINT64_MAX) return sorted.size();
  size_t first = 0, n = sorted.size();
  for (; n > 1; n -= n / 2) first += n / 2 & -size_t{sorted[first + n / 2 - 1] < key};
  return first + (n == 1 && sorted[first] < key);
}

}  // namespace

bool CpuBackend::arg_extreme(View out, View x, bool largest) {
  const auto search = compute_dtype(x.dtype) == DType::Float32 ? arg_extreme_as<float, uint32_t>
                      : is_inexact(x.dtype)                    ? arg_extreme_as<double, uint64_t>
                                                               : arg_extreme_as<int64_t, uint64_t>;
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 3 * x.shape.back(), [&](Runs& lanes) { search(lanes, x, largest); });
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
      std::vector<uint64_t> ranks(keys.size());
      lanes.each_element([&](const auto& at) {
        keys.load(at[1]);
        sought.load(at[2]);
        std::ranges::transform(keys, ranks.begin(), radix_key<uint64_t, T>);
        each_range(sought.size(), 20 * sought.size(), [&](size_t i, size_t end) {
          for (; i < end; ++i) {
            element<int64_t>(at[0] + static_cast<int64_t>(i) * out.lane_step()) =
                count_before(ranks, radix_key<uint64_t>(sought[i]), after);
          }
        });
      });
    });
  });
  return true;
}

}  // namespace sampan
