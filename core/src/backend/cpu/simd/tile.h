// The innermost loops of a matrix product.
#pragma once

#include <array>
#include <utility>

#include "backend/cpu/simd/matrix.h"

namespace sampan {

/// The largest tile, in rows by batches. Its sums, a row of B and an element of A fill the
/// registers. Without FMA a product needs one more, and a WebAssembly engine keeps some for itself.
inline constexpr size_t kTileRows = kHasFma ? 6 : 4;
inline constexpr size_t kTileBatches = XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64 ? 4 : 2;
template <class T>
inline constexpr size_t kTileColumns = kTileBatches * Batch<T>::size;

/// A tile of the product, which stays in registers while the operands stream past it. `a` may have
/// any strides. The rows of `b` have no gaps, and can be read up to the end of their last batch.
template <class T, size_t rows, size_t batches>
void multiply_tile(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  constexpr size_t width = Batch<T>::size;
  Batch<T> sums[rows][batches] = {};
  const ptrdiff_t a_row = a.row_stride, a_step = a.column_stride, b_step = b.row_stride;
  const T *left = a.data, *right = b.data;
  for (size_t k = a.columns; k > 0; --k, left += a_step, right += b_step) {
    Batch<T> row[batches];
#pragma GCC unroll 4
    for (size_t j = 0; j < batches; ++j) row[j] = Batch<T>::load_unaligned(right + j * width);
#pragma GCC unroll 6
    for (size_t i = 0; i < rows; ++i) {
      const Batch<T> factor(left[static_cast<ptrdiff_t>(i) * a_row]);
#pragma GCC unroll 4
      for (size_t j = 0; j < batches; ++j) sums[i][j] = multiply_add(factor, row[j], sums[i][j]);
    }
  }

  T* out = c.data;
  const ptrdiff_t c_row = c.row_stride;
#pragma GCC unroll 6
  for (size_t i = 0; i < rows; ++i, out += c_row) {
#pragma GCC unroll 4
    for (size_t j = 0; j < batches; ++j) {
      const Whole<T> at{j * width};
      at.store(out, adds ? at.load(out) + sums[i][j] : sums[i][j]);
    }
  }
}

/// The same for a tile of any size up to the largest.
template <class T>
void multiply_tile(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  static constexpr auto kTiles = []<size_t... i>(std::index_sequence<i...>) {
    return std::array{&multiply_tile<T, i / kTileBatches + 1, i % kTileBatches + 1>...};
  }(std::make_index_sequence<kTileRows * kTileBatches>());
  const auto tile = kTiles[(c.rows - 1) * kTileBatches + (c.columns - 1) / Batch<T>::size];
  if (c.columns % Batch<T>::size == 0) return tile(c, a, b, adds);
  alignas(Batch<T>) T room[kTileRows * kTileColumns<T>];
  const Matrix<T> padded{room, c.rows, c.columns, kTileColumns<T>};
  tile(padded, a, b, false);
  adds ? transfer<true>(c, padded) : transfer<false>(c, padded);
}

inline constexpr size_t kSummedRows = 4;

/// out += a * b, where `a` is one row, and `b` has `kSummedRows` rows with no gaps.
template <class T>
void add_rows(T* out, const Matrix<T> a, const Matrix<T> b) {
  Batch<T> factors[kSummedRows];
#pragma GCC unroll 4
  for (size_t k = 0; k < kSummedRows; ++k) factors[k] = a(0, k);
  each_batch_by_lines<T>(b.columns, [&](auto at) {
    Batch<T> sum = factors[0] * at.load(b.data);
#pragma GCC unroll 4
    for (size_t k = 1; k < kSummedRows; ++k) sum = multiply_add(factors[k], at.load(&b(k, 0)), sum);
    at.store(out, at.load(out) + sum);
  });
}

inline constexpr size_t kDotRows = 4;

/// A column of up to `kDotRows` elements of the product, where the rows of `a` have no gaps.
template <class T>
void multiply_by_column(const Matrix<T>& c, const Matrix<T>& a, const T* column, bool adds) {
  const T* rows[kDotRows];
  for (size_t i = 0; i < kDotRows; ++i) rows[i] = &a(std::min(i, a.rows - 1), 0);
  double totals[kDotRows] = {};
  for (size_t first = 0; first < a.columns; first += 4 * kStretch<T>) {
    Batch<T> sums[kDotRows] = {};
    each_batch<T>(std::min(a.columns - first, 4 * kStretch<T>), [&](auto at) {
      const Batch<T> factor = at.load(column + first);
#pragma GCC unroll 4
      for (size_t i = 0; i < kDotRows; ++i)
        sums[i] = at.only(multiply_add(at.load(rows[i] + first), factor, sums[i]), sums[i]);
    });
#pragma GCC unroll 4
    for (size_t i = 0; i < kDotRows; ++i) totals[i] += reduce_add(sums[i]);
  }
  for (size_t i = 0; i < a.rows; ++i) c(i, 0) = adds ? c(i, 0) + totals[i] : totals[i];
}

}  // namespace sampan
