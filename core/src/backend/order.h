// How elements rank. NaN comes after every number.
#pragma once

#include <bit>
#include <concepts>

#include "backend/anywhere.h"
#include "sampan/dtype.h"

namespace sampan {

template <class T>
ANYWHERE bool is_nan(T x) {
  return x != x;
}

template <class T>
ANYWHERE bool ranks_before(T a, T b) {
  return a < b || (a == a && b != b);
}

/// Whether a search for `value` passes `key`. With `after` it passes an equal one too.
template <class T>
ANYWHERE bool belongs_past(T value, T key, bool after) {
  return after ? !ranks_before(value, key) : ranks_before(key, value);
}

/// An unsigned number in the same order, in which both zeros are equal, and so are all NaNs.
template <class Key, class T>
ANYWHERE Key radix_key(T x) {
  constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);
  if constexpr (std::integral<T>) {
    return static_cast<Key>(x) ^ sign;
  } else {
    const auto bits = std::bit_cast<Key>(x + T(0));
    // With no branch, so that loops of it are vectorised.
    return (bits ^ (-(bits >> (8 * sizeof(Key) - 1)) | sign)) | -Key{x != x};
  }
}

/// Calls `body.operator()<T>()` with a type that orders the values of a real dtype exactly.
template <class Body>
void with_key_type(DType dtype, Body body) {
  if (is_inexact(dtype)) return body.template operator()<double>();
  body.template operator()<int64_t>();
}

}  // namespace sampan
