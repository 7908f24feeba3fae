// Matrix products in the manner of BLIS: blocks of both operands are packed into slivers that suit
// the caches, and a tile of the result stays in registers while two slivers stream past it.
// Packing reads any strides, so a transposed operand costs nothing more.
#include "backend/cpu/gemm.h"

#include <algorithm>
#include <vector>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/simd.h"
#include "backend/runs.h"

namespace sampan {
namespace {

/// The register tile is `kRows` by `kBatches` vectors. With a vector of each operand and a product
/// it fits sixteen registers, some of which a WebAssembly engine keeps for itself.
constexpr size_t kRows = 4, kBatches = 2;
template <class T>
constexpr size_t kColumns = kBatches * Batch<T>::size;

/// A sliver of B stays in the first-level cache, and a block of A in the second.
constexpr size_t kBlockDepth = 256, kBlockRows = 128, kBlockColumns = 1024;

template <class T>
Matrix<T> matrix_at(const View& view, std::byte* at) {
  const auto size = [&](int back) { return static_cast<size_t>(view.shape.rbegin()[back]); };
  const auto step = [&](int back) { return static_cast<ptrdiff_t>(view.strides.rbegin()[back]); };
  return {&element<T>(at), size(1), size(0), step(1), step(0)};
}

/// Cuts `x` into slivers `width` columns wide, each stored row after row and padded with zeros.
template <size_t width, class T>
const T* pack(const Matrix<T>& x, std::vector<T>& packed) {
  packed.resize(std::max(packed.size(), x.rows * (x.columns + width)));
  T* to = packed.data();
  for (size_t first = 0; first < x.columns; first += width) {
    const size_t live = std::min(width, x.columns - first);
    const T* from = &x(0, first);
    for (size_t row = 0; row < x.rows; ++row, from += x.row_stride, to += width) {
      if (live == width && x.column_stride == 1) {
        std::copy_n(from, width, to);
      } else {
        for (size_t i = 0; i < width; ++i) {
          to[i] = i < live ? from[static_cast<ptrdiff_t>(i) * x.column_stride] : T(0);
        }
      }
    }
  }
  return packed.data();
}

/// Adds the product of two slivers to the tile `c`, which is smaller at the edges.
template <class T>
[[gnu::noinline]] void multiply_slivers(const T* a, const T* b, size_t depth, const Matrix<T>& c) {
  constexpr size_t width = Batch<T>::size;
  Batch<T> sums[kRows][kBatches];
  for (auto& row : sums) std::fill_n(row, kBatches, Batch<T>(0));

  for (const T* end = a + depth * kRows; a != end; a += kRows, b += kColumns<T>) {
    Batch<T> right[kBatches];
    for (size_t j = 0; j < kBatches; ++j) right[j] = Batch<T>::load_unaligned(b + j * width);
    for (size_t i = 0; i < kRows; ++i) {
      const Batch<T> left(a[i]);
      for (size_t j = 0; j < kBatches; ++j) sums[i][j] = xsimd::fma(left, right[j], sums[i][j]);
    }
  }

  T tile[kRows][kColumns<T>];
  for (size_t i = 0; i < kRows; ++i) {
    for (size_t j = 0; j < kBatches; ++j) sums[i][j].store_unaligned(&tile[i][j * width]);
  }
  for (size_t i = 0; i < c.rows; ++i) {
    T* row = &c(i, 0);
    size_t j = 0;
    for (; j + width <= c.columns; j += width) {
      (Batch<T>::load_unaligned(row + j) + Batch<T>::load_unaligned(&tile[i][j]))
          .store_unaligned(row + j);
    }
    for (; j < c.columns; ++j) row[j] += tile[i][j];
  }
}

/// Integers and complex numbers are rare enough for the plain loop.
template <class T>
  requires(!std::floating_point<T>)
void accumulate(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b) {
  for (size_t i = 0; i < c.rows; ++i) {
    for (size_t k = 0; k < a.columns; ++k) {
      for (size_t j = 0; j < c.columns; ++j) {
        c(i, j) = fn::Add()(c(i, j), fn::Multiply()(a(i, k), b(k, j)));
      }
    }
  }
}

View matrix_heads(const View& view) { return view.lane_heads().lane_heads(); }

}  // namespace

template <std::floating_point T>
void accumulate(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b) {
  thread_local std::vector<T> a_slivers, b_slivers;
  for (size_t column = 0; column < c.columns; column += kBlockColumns) {
    for (size_t inner = 0; inner < a.columns; inner += kBlockDepth) {
      const auto b_block = b.block(inner, column, kBlockDepth, kBlockColumns);
      const T* right = pack<kColumns<T>>(b_block, b_slivers);
      const size_t depth = b_block.rows;
      for (size_t row = 0; row < c.rows; row += kBlockRows) {
        const auto a_block = a.block(row, inner, kBlockRows, kBlockDepth);
        const T* left = pack<kRows>(a_block.transposed(), a_slivers);
        for (size_t j = 0; j < b_block.columns; j += kColumns<T>) {
          for (size_t i = 0; i < a_block.rows; i += kRows) {
            multiply_slivers(left + i * depth, right + j * depth, depth,
                             c.block(row + i, column + j, kRows, kColumns<T>));
          }
        }
      }
    }
  }
}

template void accumulate(const Matrix<float>&, const Matrix<float>&, const Matrix<float>&);
template void accumulate(const Matrix<double>&, const Matrix<double>&, const Matrix<double>&);

void CpuBackend::gemm(View out, View a, View b) {
  with_compute_type(out.dtype, [&]<class T> {
    Runs({matrix_heads(out), matrix_heads(a), matrix_heads(b)}).each_element([&](const auto& at) {
      const auto c = matrix_at<T>(out, at[0]);
      std::fill_n(c.data, c.rows * c.columns, T(0));
      accumulate(c, matrix_at<T>(a, at[1]), matrix_at<T>(b, at[2]));
    });
  });
}

}  // namespace sampan
