// The matrix product, for the kernels that are built on it.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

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
};

/// c += a * b, where the rows of `c` have no gaps.
template <std::floating_point T>
void accumulate(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b);

}  // namespace sampan
