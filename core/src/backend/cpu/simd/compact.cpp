// Products with a matrix of 16-bit floats. It is read once, and widened in registers or
// a panel at a time within the cache.
#include <bit>
#include <cstring>

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/gemm.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

template <class T>
using Lanes [[gnu::vector_size(Batch<float>::size * sizeof(T))]] = T;

/// A batch of narrow integers as 32-bit ones.
template <class T>
Batch<int32_t> load_extended(const std::byte* from) {
  Lanes<T> narrow;
  std::memcpy(&narrow, from, sizeof narrow);
  return std::bit_cast<Batch<int32_t>>(__builtin_convertvector(narrow, Lanes<int32_t>));
}

}  // namespace

struct Float16Reader {
  /// With its bits in a float32's places, a float16 is 2^112 times too small. On the way back,
  /// infinity and NaN both overflow.
  Batch<float> operator()(const std::byte* from) const {
#if XSIMD_WITH_AVX512F
    return _mm512_cvtph_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#else
    return xsimd::bitwise_cast<float>(load_extended<int16_t>(from) << 13 & mask) * up * up * down;
#endif
  }

  int32_t mask = static_cast<int32_t>(0x8FFFE000), high_half = -0x10000, low_factor = 1 << 13;
  float up = 0x1p112F, down = 0x1p-112F;
};

/// Neither const nor local, so that its numbers are loaded, as those of `exponential` are.
inline Float16Reader float16_reader;

namespace {

constexpr size_t kHalfBytes = 2;

/// Calls `body(read)`, where `read` gives a batch of the elements.
void with_reader(DType dtype, const auto& body) {
  if (dtype == DType::Float16) return body(float16_reader);
  body([](const std::byte* from) {
    return xsimd::bitwise_cast<float>(load_extended<uint16_t>(from) << 16);
  });
}

/// The rows of `from` are `step` elements apart.
void widen(const Matrix<float>& to, Strip from, int64_t step) {
  const size_t whole = to.columns / Batch<float>::size * Batch<float>::size;
  for (size_t i = 0; i < to.rows; ++i, from = from.from(step)) {
    float* row = &to(i, 0);
    with_reader(from.dtype, [row, whole, data = from.data](const auto read) {
      for (size_t j = 0; j < whole; j += Batch<float>::size)
        read(data + j * kHalfBytes).store_unaligned(row + j);
    });
    convert(Strip::of(row + whole), from.from(whole), to.columns - whole);
  }
}

/// The columns in a turn of a loop that waits for memory, so that many loads are on their way.
constexpr size_t kTurn = 32, kWidth = Batch<float>::size;

/// The lower float16 of each pair, with its sign extended, times the `factor` 2^13.
Batch<int32_t> low_in_place(Batch<int32_t> pairs, [[maybe_unused]] Batch<int32_t> factor) {
#if XSIMD_WITH_WASM
  return wasm_i32x4_dot_i16x8(pairs, factor);
#else
  return pairs << 16 >> 3;
#endif
}

/// out += a * b, where `b` has four rows that are `step` bytes apart, and whole turns of columns.
/// Each pair of batches in `out` holds even columns and then odd ones, as one load of `b` does. A
/// float16 is only moved into a float32's places, so its factor is 2^112 times as large. Gives
/// false if that misread an infinity or NaN.
template <bool is_float16>
bool add_compact_rows(float* out, size_t columns, const Matrix<float>& a, const std::byte* b,
                      ptrdiff_t step) {
  const float up = is_float16 ? 0x1p112F : 1;
  const Batch<float> factors[] = {a(0, 0) * up, a(0, 1) * up, a(0, 2) * up, a(0, 3) * up};
  const Batch<int32_t> mask = is_float16 ? float16_reader.mask : float16_reader.high_half,
                       by = float16_reader.low_factor;
  const auto halves_at = [](const std::byte* at) {
    return Batch<uint16_t>::load_unaligned(reinterpret_cast<const uint16_t*>(at));
  };
  const std::byte* const first = b;
  Batch<uint16_t> seen = 0;
  for (size_t j = 0; j < columns; j += kTurn, out += kTurn, b += kTurn * kHalfBytes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kTurn; i += 2 * kWidth) {
      const Whole<float> even_at{i}, odd_at{i + kWidth};
      Batch<float> even = even_at.load(out), odd = odd_at.load(out);
#pragma GCC unroll 4
      for (ptrdiff_t k = 0; k < 4; ++k) {
        const auto halves = halves_at(b + k * step + i * kHalfBytes);
        const auto pairs = xsimd::bitwise_cast<int32_t>(halves);
        const auto low = is_float16 ? low_in_place(pairs, by) & mask : pairs << 16;
        const auto high = (is_float16 ? pairs >> 3 : pairs) & mask;
        even = multiply_add(factors[k], xsimd::bitwise_cast<float>(low), even);
        odd = multiply_add(factors[k], xsimd::bitwise_cast<float>(high), odd);
        if constexpr (is_float16) seen |= halves;
      }
      even_at.store(out, even);
      odd_at.store(out, odd);
    }
  }
  // Few weights are 2 or more, and only those share this bit with infinity and NaN.
  if (!is_float16 || !any((seen & 0x4000) != 0)) return true;
  Batch<uint16_t> largest = 0;
  for (const std::byte* at = first; at < b; at += 2 * kWidth * kHalfBytes) {
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < 4; ++k) largest = max(largest, halves_at(at + k * step) << 1);
  }
  return !any(largest >= uint16_t{0xF800});
}

/// c += a * b, or = unless it `adds`. `b` has dense rows that are `step` elements apart, or if it
/// `is_turned` such columns.
void multiply_by_panels(const Matrix<float>& c, const Matrix<float>& a, Strip b, int64_t step,
                        bool is_turned, bool adds) {
  // A panel that few rows use must stay in the first-level cache, and is long along memory.
  const size_t room = c.rows <= 4 ? 4096 : 1 << 16;
  const size_t length =
      std::min<size_t>(c.rows <= 4 ? 1024 : 256, is_turned ? a.columns : c.columns);
  const size_t lines = std::min<size_t>(room / length, 256) / 4 * 4;
  const size_t height = is_turned ? length : lines, width = is_turned ? lines : length;
  const Scratch<float> panel(room);
  for (size_t j = 0; j < c.columns; j += width) {
    for (size_t k = 0; k < a.columns; k += height) {
      const Matrix<float> out = c.block(0, j, c.rows, width), left = a.block(0, k, a.rows, height);
      Matrix<float> wide{panel.data(), left.columns, out.columns, 0};
      if (is_turned) std::swap(wide.rows, wide.columns);
      wide.row_stride = wide.columns;
      widen(wide, b.from(is_turned ? j * step + k : k * step + j), step);
      multiply(out, left, is_turned ? wide.transposed() : wide, adds || k > 0);
    }
  }
}

/// For one row, as in generating text. The rows of a turn lie far apart, so that each goes on where
/// one of the last turn ended.
void multiply_row(const Matrix<float>& c, const Matrix<float>& a, Strip b, int64_t step) {
  const size_t whole = c.columns / kTurn * kTurn;
  const ptrdiff_t turns = a.columns / 4, rest = 4 * turns;
  const auto add_rows =
      b.dtype == DType::Float16 ? add_compact_rows<true> : add_compact_rows<false>;
  std::fill_n(c.data, c.columns, 0);
  bool is_right = true;
  for (ptrdiff_t k = 0; k < turns; ++k) {
    is_right &= add_rows(c.data, whole, {&a(0, k), 1, 4, 0, turns * a.column_stride},
                         b.from(k * step).data, turns * step * b.step);
  }
  for (size_t j = 0; j < whole; j += 2 * kWidth) {
    const Whole<float> first{j}, second{j + kWidth};
    const Batch<float> even = first.load(c.data), odd = second.load(c.data);
    first.store(c.data, zip_lo(even, odd));
    second.store(c.data, zip_hi(even, odd));
  }
  if (!is_right) c.data[0] = NAN;
  if (whole > 0)
    multiply_by_panels(c.block(0, 0, 1, whole), a.block(0, rest, 1, 4), b.from(rest * step), step,
                       false, true);
  if (whole < c.columns)
    multiply_by_panels(c.block(0, whole, 1, c.columns), a, b.from(whole), step, false, false);
}

/// Threads that shared short rows by columns would each prefetch the other's. So each takes some
/// of the rows, and their products are added.
void multiply_row_by_depth(const Matrix<float>& c, const Matrix<float>& a, Strip b, int64_t step,
                           int parts) {
  const Scratch<float> room(parts * spaced<float>(c.columns));
  const Matrix<float> apart{room.data(), static_cast<size_t>(parts), c.columns,
                            spaced<float>(c.columns)};
  each_part(parts, [&](int part) {
    const size_t k = part_start(a.columns, part, parts);
    multiply_row(part == 0 ? c : apart.block(part, 0, 1, c.columns),
                 a.block(0, k, 1, part_start(a.columns, part + 1, parts) - k), b.from(k * step),
                 step);
  });
  for (int part = 1; part < parts; ++part) transfer<true>(c, apart.block(part, 0, 1, c.columns));
}

}  // namespace

bool SimdBackend::compact_gemm(View out, View a, View b) {
  const bool is_turned = b.strides[1] != 1;
  if (is_turned && b.strides[0] != 1) return false;
  const size_t rows = a.shape[0], depth = a.shape[1], columns = b.shape[1],
               strips = (columns + 63) / 64;
  const Matrix<float> c{&element<float>(out.data), rows, columns, static_cast<ptrdiff_t>(columns)};
  const Matrix<float> left{&element<float>(a.data), rows, depth,
                           static_cast<ptrdiff_t>(a.strides[0]),
                           static_cast<ptrdiff_t>(a.strides[1])};
  const int parts = std::min<int64_t>(threads_for(product_cost(rows, depth, columns)), strips);
  const Strip all{b.data, b.dtype, size_of(b.dtype)};
  const int64_t step = b.strides[is_turned];
  const bool is_row = rows == 1 && !is_turned;
  if (is_row && columns <= 8192 && depth >= size_t{64} * parts) {
    multiply_row_by_depth(c, left, all, step, parts);
  } else {
    each_part(parts, [&](int part) {
      const int64_t first = part_start(strips, part, parts) * 64;
      const Matrix<float> own =
          c.block(0, first, rows, part_start(strips, part + 1, parts) * 64 - first);
      const Strip right = all.from(first * b.strides[1]);
      is_row ? multiply_row(own, left, right, step)
             : multiply_by_panels(own, left, right, step, is_turned, false);
    });
  }
  // Infinities and NaN of float16 have been misread, and a large factor may have overflowed.
  return b.dtype != DType::Float16 ||
         std::isfinite(sum_of<float>(rows * columns, [&](auto at) { return at.load(c.data); }));
}

}  // namespace sampan
