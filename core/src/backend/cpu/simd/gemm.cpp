// Matrix products. A block of B stays in the second-level cache and a strip of A in the first,
// while tiles of the result are computed along the strip. An operand is copied into a better layout
// only where that pays, which for small and skinny products is seldom.
#include "backend/cpu/simd/gemm.h"

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/tile.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

constexpr size_t kBlockDepth = 256, kBlockBytes = 256 << 10;

constexpr size_t pieces(size_t total, size_t each) { return (total + each - 1) / each; }

/// The room for a packed block of B. A thread keeps its own, so that it stays in that core's cache.
std::byte* packing_room() {
  thread_local const Scratch<std::byte> room(kBlockBytes);
  return room.data();
}

/// Whether `b` is as quickly read where it lies, by this many rows of A.
template <class T>
bool is_read_in_place(const Matrix<T>& b, size_t rows) {
  if (!b.has_dense_rows()) return false;
  const size_t step = std::abs(b.row_stride) * sizeof(T);
  return rows <= kTileRows || b.rows * step <= 32 << 10 || (rows <= 64 && step % 1024 != 0);
}

/// The product with one block of B.
template <class T>
void multiply_block(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  constexpr size_t width = kTileColumns<T>;
  const size_t depth = b.rows;
  // The last sliver is packed in any case if a batch would read past its end.
  const size_t in_place = !is_read_in_place(b, a.rows)      ? 0
                          : b.columns % Batch<T>::size == 0 ? b.columns
                                                            : b.columns / width * width;
  T* room = in_place < b.columns ? &element<T>(packing_room()) : nullptr;
  const auto sliver = [&](size_t j) {
    if (j < in_place) return b.block(0, j, depth, width);
    const size_t live = std::min(width, b.columns - j);
    const auto padded = static_cast<ptrdiff_t>(pieces(live, Batch<T>::size) * Batch<T>::size);
    return Matrix<T>{room + (j - in_place) * depth, depth, live, padded};
  };
  for (size_t j = in_place; j < b.columns; j += width) {
    const Matrix<T> to = sliver(j);
    // What the spare lanes compute is dropped, but stale numbers there could be slow ones.
    if (to.columns % Batch<T>::size != 0) std::fill_n(to.data, depth * to.row_stride, T(0));
    transfer<false>(to, b.block(0, j, depth, width));
  }

  T packed_strip[kTileRows * kBlockDepth];
  for (size_t i = 0; i < c.rows; i += kTileRows) {
    Matrix<T> strip = a.block(i, 0, kTileRows, depth);
    if (!strip.has_dense_rows() && b.columns > 2 * width) {
      const Matrix<T> columns{packed_strip, depth, strip.rows, kTileRows};
      transfer<false>(columns, strip.transposed());
      strip = columns.transposed();
    }
    for (size_t j = 0; j < c.columns; j += width)
      multiply_tile(c.block(i, j, kTileRows, width), strip, sliver(j), adds);
  }
}

template <class T>
void multiply_by_tiles(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  // When B is read just once, it should be along its rows, of which few can be prefetched at once.
  const size_t deepest = a.rows <= kTileRows && b.columns > 4 * kTileColumns<T> ? 16 : kBlockDepth;
  const size_t depth = pieces(b.rows, pieces(b.rows, deepest));
  const size_t columns = kBlockBytes / sizeof(T) / depth / kTileColumns<T> * kTileColumns<T>;
  for (size_t j = 0; j < c.columns; j += columns) {
    for (size_t k = 0; k < b.rows; k += depth) {
      multiply_block(c.block(0, j, c.rows, columns), a.block(0, k, a.rows, depth),
                     b.block(k, j, depth, columns), adds || k > 0);
    }
  }
}

/// For a B with too few columns to fill a batch.
template <class T>
void multiply_by_dots(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  Matrix<T> columns = b.transposed();
  const Scratch<T> room(columns.has_dense_rows() ? 0 : b.rows * b.columns);
  if (!columns.has_dense_rows()) {
    columns = {room.data(), b.columns, b.rows, static_cast<ptrdiff_t>(b.rows)};
    transfer<false>(columns, b.transposed());
  }
  for (size_t i = 0; i < c.rows; i += kDotRows) {
    for (size_t j = 0; j < c.columns; ++j) {
      multiply_by_column(c.block(i, j, kDotRows, 1), a.block(i, 0, kDotRows, a.columns),
                         &columns(j, 0), adds);
    }
  }
}

/// For an A of one or two rows: B is read once and in order, as multiples of its rows add up.
template <class T>
void multiply_by_rows(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  for (size_t i = 0; i < c.rows && !adds; ++i) std::fill_n(&c(i, 0), c.columns, T(0));
  // The rows of a turn lie far apart, so that each goes on where one of the last turn ended.
  const ptrdiff_t turns = b.rows / kSummedRows;
  for (ptrdiff_t k = 0; k < turns; ++k) {
    for (size_t i = 0; i < c.rows; ++i) {
      add_rows<T>(&c(i, 0), {&a(i, k), 1, kSummedRows, 0, turns * a.column_stride},
                  {&b(k, 0), kSummedRows, b.columns, turns * b.row_stride});
    }
  }
  const size_t whole = turns * kSummedRows;
  if (whole == b.rows) return;
  multiply_by_tiles(c, a.block(0, whole, a.rows, kSummedRows),
                    b.block(whole, 0, kSummedRows, b.columns), true);
}

/// The quickest of those ways, and roughly the cycles that it takes.
template <class T>
struct Plan {
  decltype(&multiply_by_tiles<T>) run = multiply_by_tiles<T>;
  double cycles;

  Plan(const Matrix<T>& a, const Matrix<T>& b) {
    const double m = a.rows, k = a.columns, n = b.columns;
    const double packing = k * n * (b.has_dense_rows() ? 0.1 : 0.5);
    cycles =
        m * k * (pieces(b.columns, Batch<T>::size) + (a.has_dense_rows() ? 0.1 : 0.5)) + packing;
    if (a.rows <= 2 && b.has_dense_rows() && b.columns > 4 * kTileColumns<T>)
      run = multiply_by_rows<T>;
    const double dots = m * n * (1.5 * pieces(a.columns, Batch<T>::size) + 8) +
                        (b.transposed().has_dense_rows() ? 0 : k * n);
    if (a.has_dense_rows() && dots < cycles) run = multiply_by_dots<T>, cycles = dots;
  }
};

/// The transposed product has the operands in each other's roles, which may suit them better.
template <class T>
void multiply_alone(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  const Plan<T> plain(a, b), turned(b.transposed(), a.transposed());
  if (plain.cycles <= turned.cycles + 0.5 * c.rows * c.columns + 100)
    return plain.run(c, a, b, adds);
  const Scratch<T> room(c.rows * c.columns);
  const Matrix<T> product{room.data(), c.columns, c.rows, static_cast<ptrdiff_t>(c.rows)};
  turned.run(product, b.transposed(), a.transposed(), false);
  adds ? transfer<true>(c, product.transposed()) : transfer<false>(c, product.transposed());
}

/// Each thread takes a share of the depth, and all but the first add their products up apart.
template <class T>
void multiply_by_depth(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds,
                       int threads) {
  const Scratch<T> room((threads - 1) * c.rows * c.columns);
  const Matrix<T> apart{room.data(), (threads - 1) * c.rows, c.columns,
                        static_cast<ptrdiff_t>(c.columns)};
  const auto product = [&](int part) {
    return apart.block((part - 1) * c.rows, 0, c.rows, c.columns);
  };
  each_part(threads, [&](int part) {
    const size_t k = part_start(b.rows, part, threads),
                 depth = part_start(b.rows, part + 1, threads) - k;
    multiply_alone(part == 0 ? c : product(part), a.block(0, k, a.rows, depth),
                   b.block(k, 0, depth, b.columns), adds && part == 0);
  });
  for (int part = 1; part < threads; ++part) transfer<true>(c, product(part));
}

/// Integers and complex numbers are rare enough for the plain loop.
template <class T>
  requires(!std::floating_point<T>)
void multiply(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  for (size_t i = 0; i < c.rows; ++i) {
    if (!adds) std::fill_n(&c(i, 0), c.columns, T(0));
    for (size_t k = 0; k < a.columns; ++k) {
      for (size_t j = 0; j < c.columns; ++j) {
        c(i, j) = fn::Add()(c(i, j), fn::Multiply()(a(i, k), b(k, j)));
      }
    }
  }
}

template <class T>
Matrix<T> matrix_at(const View& view, std::byte* at) {
  const auto size = [&](int back) { return static_cast<size_t>(view.shape.rbegin()[back]); };
  const auto step = [&](int back) { return static_cast<ptrdiff_t>(view.strides.rbegin()[back]); };
  return {&element<T>(at), size(1), size(0), step(1), step(0)};
}

View matrix_heads(const View& view) { return view.lane_heads().lane_heads(); }

}  // namespace

template <std::floating_point T>
void multiply(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds) {
  const int threads = threads_for(product_cost(c.rows, a.columns, c.columns));
  if (threads == 1) return multiply_alone(c, a, b, adds);
  const bool is_small =
      c.rows * c.columns <= 4096 && (c.columns > 2 || c.rows < kDotRows * threads);
  if (is_small && b.has_dense_rows() && b.rows >= kBlockDepth * threads)
    return multiply_by_depth(c, a, b, adds, threads);
  // Each thread gets one rectangle of the result. The squarer it is, the less the thread reads.
  const size_t strips = pieces(c.rows, kTileRows), batches = pieces(c.columns, Batch<T>::size);
  int across = 1;
  const auto outline = [&](int n) { return 1.0 * c.columns / n + 0.9 * c.rows * n / threads; };
  for (int n = 2; n <= threads; ++n) {
    if (threads % n == 0 && outline(n) < outline(across)) across = n;
  }
  each_part(threads, [&](int part) {
    const auto row = [&](int i) { return part_start(strips, i, threads / across) * kTileRows; };
    const auto column = [&](int j) { return part_start(batches, j, across) * Batch<T>::size; };
    const size_t i = row(part / across), height = row(part / across + 1) - i;
    const size_t j = column(part % across), width = column(part % across + 1) - j;
    if (height == 0 || width == 0) return;
    multiply_alone(c.block(i, j, height, width), a.block(i, 0, height, a.columns),
                   b.block(0, j, b.rows, width), adds);
  });
}

template void multiply(const Matrix<float>&, const Matrix<float>&, const Matrix<float>&, bool);
template void multiply(const Matrix<double>&, const Matrix<double>&, const Matrix<double>&, bool);

void SimdBackend::gemm(View out, View a, View b) {
  const int64_t rows = out.shape.rbegin()[1], depth = a.shape.back(), columns = out.shape.back();
  if (out.size() == 0) return;
  if (depth == 0) return void(std::fill_n(out.data, out.size() * size_of(out.dtype), std::byte()));
  const auto walk = [&](Runs& matrices) {
    with_compute_type(out.dtype, [&]<class T> {
      matrices.each_element([&](const auto& at) {
        multiply(matrix_at<T>(out, at[0]), matrix_at<T>(a, at[1]), matrix_at<T>(b, at[2]), false);
      });
    });
  };
  // Many matrices are shared out whole, and a few are each cut up.
  Runs matrices({matrix_heads(out), matrix_heads(a), matrix_heads(b)});
  const int64_t cost = product_cost(rows, depth, columns);
  if (matrices.size() < 4 * threads_for(cost) && threads_for(cost) > 1) return walk(matrices);
  each_piece(matrices, 0, cost, walk);
}

}  // namespace sampan
