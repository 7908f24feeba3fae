#pragma once

#include <algorithm>
#include <cstddef>

#include "backend/cpu/simd/dense.h"

namespace sampan {

template <class T>
struct Matrix {
  T* data;
  size_t rows, columns;
  ptrdiff_t row_stride, column_stride = 1;

  T& operator()(size_t row, size_t column) const {
    return data[static_cast<ptrdiff_t>(row) * row_stride +
                static_cast<ptrdiff_t>(column) * column_stride];
  }

  /// At most `height` by `width` elements, from the given corner.
  Matrix block(size_t row, size_t column, size_t height, size_t width) const {
    Matrix part = *this;
    part.data = &(*this)(row, column);
    part.rows = std::min(height, rows - row);
    part.columns = std::min(width, columns - column);
    return part;
  }

  Matrix transposed() const {
    Matrix flipped = *this;
    std::swap(flipped.rows, flipped.columns);
    std::swap(flipped.row_stride, flipped.column_stride);
    return flipped;
  }

  bool has_dense_rows() const { return column_stride == 1 || columns == 1; }
};

/// The stride for rows of this length: an odd number of cache lines, lest all rows share the same
/// sets of the cache.
template <class T>
ptrdiff_t spaced(size_t columns) {
  constexpr size_t line = 64 / sizeof(T);
  return ((columns + line - 1) / line | 1) * line;
}

/// to = from, or to += from if `adds`. The rows of `to` have no gaps.
template <bool adds, class T>
[[gnu::noinline]] void transfer(const Matrix<T> to, const Matrix<T> from) {
  if (from.has_dense_rows()) {
    for (size_t i = 0; i < from.rows; ++i) {
      T *row = &to(i, 0), *source = &from(i, 0);
      if constexpr (adds) fill_with(row, from.columns, std::plus(), row, source);
      if constexpr (!adds) fill_with(row, from.columns, std::identity(), source);
    }
    return;
  }
  // Dense columns are transposed in registers, a square tile at a time.
  using Side = xsimd::make_sized_batch_t<T, std::min(Batch<T>::size, 32 / sizeof(T))>;
  constexpr size_t side = Side::size;
  const size_t rows = from.row_stride == 1 ? from.rows / side * side : 0,
               columns = from.columns / side * side;
  for (size_t j = 0; j < columns; j += side) {
    for (size_t i = 0; i < rows; i += side) {
      Side square[side];
#pragma GCC unroll 8
      for (size_t k = 0; k < side; ++k) square[k] = Side::load_unaligned(&from(0, j + k) + i);
      xsimd::transpose(square, square + side);
#pragma GCC unroll 8
      for (size_t k = 0; k < side; ++k) {
        T* at = &to(i + k, 0) + j;
        (adds ? Side::load_unaligned(at) + square[k] : square[k]).store_unaligned(at);
      }
    }
  }
  for (size_t i = columns == from.columns ? rows : 0; i < from.rows; ++i) {
    T* row = &to(i, 0);
    for (size_t j = i < rows ? columns : 0; j < from.columns; ++j)
      row[j] = adds ? row[j] + from(i, j) : from(i, j);
  }
}

}  // namespace sampan
