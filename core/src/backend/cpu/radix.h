#pragma once

#include <cstddef>
#include <utility>

namespace sampan {

template <class Key>
struct Ranked {
  Key key, position;
};

/// Sorts by key, a byte at a time from the lowest, and keeps equal keys in order. The result is in
/// whichever of the two arrays it returns. In WebAssembly it is 4% slower unless it is inlined.
template <class Key>
[[gnu::always_inline]] inline Ranked<Key>* radix_sort(Ranked<Key>* items, Ranked<Key>* spare,
                                                      size_t n) {
  // For so few elements, insertion sort is faster than radix sort.
  if (n < 16 * sizeof(Key)) {
    for (size_t i = 1; i < n; ++i) {
      const Ranked<Key> item = items[i];
      size_t place = i;
      for (; place > 0 && items[place - 1].key > item.key; --place) items[place] = items[place - 1];
      items[place] = item;
    }
    return items;
  }

  const auto digit = [](Key key, size_t byte) { return key >> (8 * byte) & 255; };
  size_t counts[sizeof(Key)][256] = {};
  for (size_t i = 0; i < n; ++i) {
    const Key key = items[i].key;
    for (size_t byte = 0; byte < sizeof(Key); ++byte) ++counts[byte][digit(key, byte)];
  }
  for (size_t byte = 0; byte < sizeof(Key); ++byte) {
    size_t* places = counts[byte];
    if (places[digit(items[0].key, byte)] == n) continue;
    for (size_t d = 0, before = 0; d < 256; ++d) {
      const size_t here = std::exchange(places[d], before);
      before += here;
    }
    for (size_t i = 0; i < n; ++i) spare[places[digit(items[i].key, byte)]++] = items[i];
    std::swap(items, spare);
  }
  return items;
}

}  // namespace sampan
