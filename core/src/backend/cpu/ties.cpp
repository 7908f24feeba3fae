// The order in which Paddle 3.3 leaves equal elements. It is whatever the unstable algorithms of
// GCC's library produce, and programs print it, so this takes the same steps on every platform.
#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lanes.h"
#include "backend/cpu/walk.h"
#include "backend/order.h"

namespace sampan {
namespace {

struct Keyed {
  uint64_t key;
  int64_t position;
  bool operator<(const Keyed& other) const { return key < other.key; }
};
using RankedItems = std::span<Keyed>;

/// Puts `item` in the place of the heap's node `top`: the hole sinks to a leaf, and the item climbs
/// back from there.
void sift(RankedItems heap, size_t top, Keyed item) {
  size_t hole = top;
  for (size_t child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
    if (child + 1 < heap.size() && !(heap[child + 1] < heap[child])) ++child;
    heap[hole] = heap[child];
    hole = child;
  }
  for (; hole > top && heap[(hole - 1) / 2] < item; hole = (hole - 1) / 2) {
    heap[hole] = heap[(hole - 1) / 2];
  }
  heap[hole] = item;
}

/// Sorts the `k` lowest items to the front.
void heap_sort(RankedItems items, size_t k) {
  const RankedItems heap = items.first(k);
  for (size_t node = k / 2; node-- > 0;) sift(heap, node, heap[node]);
  for (Keyed& item : items.subspan(k)) {
    if (item < heap[0]) sift(heap, 0, std::exchange(item, heap[0]));
  }
  while (k-- > 1) sift(heap.first(k), 0, std::exchange(heap[k], heap[0]));
}

/// Hoare's partition about the median of three. Gives the size of the lower part.
size_t partition(RankedItems items) {
  Keyed &a = items[1], &b = items[items.size() / 2], &c = items.back();
  std::swap(items[0], a < b ? (b < c ? b : (a < c ? c : a)) : (a < c ? a : (b < c ? c : b)));
  for (size_t low = 1, high = items.size() - 1;; ++low, --high) {
    while (items[low] < items[0]) ++low;
    while (items[0] < items[high]) --high;
    if (low >= high) return low;
    std::swap(items[low], items[high]);
  }
}

void insertion_sort(RankedItems items) {
  for (size_t next = 1; next < items.size(); ++next) {
    const auto item = items[next];
    size_t i = next;
    for (; i > 0 && item < items[i - 1]; --i) items[i] = items[i - 1];
    items[i] = item;
  }
}

/// How many partitions may nest before the input counts as adverse, and a heap takes over.
int depth_limit(RankedItems items) {
  return 2 * (static_cast<int>(std::bit_width(items.size() | 1)) - 1);
}

void quick_sort(RankedItems items, int depth_left) {
  if (items.size() <= 16) return insertion_sort(items);
  if (depth_left == 0) return heap_sort(items, items.size());
  const size_t cut = partition(items);
  quick_sort(items.first(cut), depth_left - 1);
  quick_sort(items.subspan(cut), depth_left - 1);
}

void quick_select(RankedItems items, size_t k, int depth_left) {
  if (items.size() <= 3) return insertion_sort(items);
  if (depth_left == 0) return heap_sort(items, k);
  const size_t cut = partition(items);
  if (k <= cut) return quick_select(items.first(cut), k, depth_left - 1);
  quick_select(items.subspan(cut), k - cut, depth_left - 1);
}

void arrange_ties(RankedItems items, Ordering ordering) {
  const auto k = static_cast<size_t>(ordering.k);
  if (ordering.goal == Ordering::Whole) return quick_sort(items, depth_limit(items));
  if (ordering.k * 64 < std::ssize(items)) return heap_sort(items, k);
  quick_select(items, k, depth_limit(items));
  const RankedItems lower = items.first(k - 1);
  if (ordering.goal == Ordering::Leaders) quick_sort(lower, depth_limit(lower));
}

}  // namespace

void CpuBackend::unstable_argsort(View out, View x, Ordering ordering, bool descending) {
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 8 * x.shape.back(), [&](Runs& lanes) {
    with_key_type(x.dtype, [&]<class T> {
      Lane<T> lane(x);
      std::vector<Keyed> items(lane.size());
      lanes.each_element([&](const auto& at) {
        lane.load(at[1]);
        const uint64_t flip = descending ? ~uint64_t{0} : 0;
        for (size_t i = 0; i < items.size(); ++i)
          items[i] = {radix_key<uint64_t>(lane[i]) ^ flip, static_cast<int64_t>(i)};
        arrange_ties(items, ordering);
        for (int64_t i = 0; i < out.shape.back(); ++i)
          element<int64_t>(at[0] + i * out.lane_step()) = items[i].position;
      });
    });
  });
}

}  // namespace sampan
