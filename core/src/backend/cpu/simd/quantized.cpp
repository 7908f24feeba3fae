// Products with a matrix of 8-bit or 4-bit integers, by dot products of bytes. The left side is
// copied into planes of signed bytes: one for a row of bytes, and two for a row of floats, which
// is rounded to 16 bits.
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/byte_dot.h"
#include "backend/cpu/simd/gemm.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

/// A number for each column of a tile.
template <class T>
using Four = xsimd::make_sized_batch_t<T, 4>;

constexpr size_t kStepBytes = sizeof(Quads);
/// The columns that stay in the cache while all rows pass.
constexpr size_t kStripColumns = 64;

Quads quads_at(const int8_t* bytes) {
  return xsimd::bitwise_cast<int32_t>(Batch<int8_t>::load_unaligned(bytes));
}

template <class T>
[[gnu::always_inline]] inline Four<T> totals_of(const Batch<T> (&sums)[4]) {
  const auto narrow = [&](int j) {
    const auto parts = std::bit_cast<std::array<Four<T>, Batch<T>::size / 4>>(sums[j]);
    if constexpr (parts.size() == 4)
      return (parts[0] + parts[2]) + (parts[1] + parts[3]);
    else if constexpr (parts.size() == 2)
      return parts[0] + parts[1];
    else
      return parts[0];
  };
  const auto join = [](Four<T> x, Four<T> y) { return zip_lo(x, y) + zip_hi(x, y); };
  return join(join(narrow(0), narrow(2)), join(narrow(1), narrow(3)));
}

/// Four columns of the right side, each `length` dense bytes. The last step along them overlaps
/// the one before, so that it reads nothing beyond their end.
struct Columns {
  /// Past the last column, that one repeats.
  Columns(const View& b, size_t first, size_t apart = 1) : length(b.shape[1]) {
    for (size_t j = 0; j < 4; ++j) {
      index[j] = std::min<size_t>(first + j * apart, b.shape[0] - 1);
      bytes[j] = &element<int8_t>(b.data) + index[j] * b.strides[0];
    }
  }

  template <class T>
  Four<T> pick(const View& dense) const {
    const T* all = &element<T>(dense.data);
    return {all[index[0]], all[index[1]], all[index[2]], all[index[3]]};
  }

  size_t length, index[4];
  const int8_t* bytes[4];
};

/// Two planes, `step` bytes apart, times columns whose bytes are first xor-ed with `flip`.
template <class Dot>
std::array<Four<int32_t>, 2> multiply_bytes(const int8_t* a, size_t step, const Columns& columns,
                                            int32_t flip) {
  const Columns b = columns;
  Quads first[4] = {}, second[4] = {};
  for (size_t k = 0; k < b.length; k += kStepBytes) {
    const size_t at = std::min(k, b.length - kStepBytes);
    const Quads upper = quads_at(a + k), lower = quads_at(a + step + k);
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; ++j) {
      const Quads right = quads_at(b.bytes[j] + at) ^ flip;
      first[j] = Dot::add(first[j], upper, right);
      second[j] = Dot::add(second[j], lower, right);
    }
  }
  return {totals_of(first), totals_of(second)};
}

/// The scale of each lane's block.
Batch<float> block_scales(const float* scales) {
#if XSIMD_WITH_AVX512F
  const Quads blocks(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
  return _mm512_permutexvar_ps(blocks, _mm512_castps128_ps512(_mm_loadu_ps(scales)));
#elif XSIMD_WITH_AVX
  return _mm256_set_m128(_mm_set1_ps(scales[1]), _mm_set1_ps(scales[0]));
#else
  return *scales;
#endif
}

/// One row times columns of 4 bits. Its planes are the high and the low bytes of the even elements,
/// and then those of the odd ones.
template <class Dot>
Four<float> multiply_nibbles(const int8_t* a, size_t step, const Columns& columns,
                             const float* scales) {
  const Columns b = columns;
  constexpr size_t kBlockBytes = kQuantizedBlock / 2;
  Batch<float> sums[4] = {};
  for (size_t k = 0; k < b.length; k += kStepBytes) {
    const size_t at = std::min(k, b.length - kStepBytes);
    const Quads planes[] = {quads_at(a + k), quads_at(a + step + k), quads_at(a + 2 * step + k),
                            quads_at(a + 3 * step + k)};
    const auto dot = [&](Quads even, Quads odd) {
      const Quads high = Dot::add(Dot::add(0, planes[0], even), planes[2], odd);
      return Dot::add(Dot::add(high << 8, planes[1], even), planes[3], odd);
    };
    const Quads zero = dot(0x08080808, 0x08080808);
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; ++j) {
      const Quads both = quads_at(b.bytes[j] + at);
      const Quads sum = dot(both & 0x0F0F0F0F, both >> 4 & 0x0F0F0F0F) - zero;
      const float* own = scales + (b.index[j] * b.length + at) / kBlockBytes;
      sums[j] = multiply_add(to_float(sum), block_scales(own), sums[j]);
    }
  }
  return totals_of(sums);
}

/// The quickest loops that are exact on this machine.
struct ByteLoops {
  decltype(&multiply_bytes<PairedDot>) bytes = multiply_bytes<PairedDot>;
  decltype(&multiply_nibbles<PairedDot>) nibbles = multiply_nibbles<PairedDot>;
  bool is_unsigned = false;

  static const ByteLoops& best() {
    static const ByteLoops loops = [] {
      const std::optional<bool> fused = FusedDot::is_unsigned();
      return fused ? ByteLoops{multiply_bytes<FusedDot>, multiply_nibbles<FusedDot>, *fused}
                   : ByteLoops();
    }();
    return loops;
  }
};

/// The left side of a product with `b`, in pairs of planes. After them comes a pair of ones.
class Planes {
 public:
  Planes(size_t pairs, const View& b)
      : length(b.shape[1]),
        step((length + kStepBytes - 1) / kStepBytes * kStepBytes),
        offset(128 * (loops.is_unsigned - (b.dtype == DType::UInt8))),
        bytes_((pairs + 1) * 2 * step),
        sums_(2 * pairs),
        ones_(length) {
    std::memset(ones_.data(), 1, length);
    std::memset(pair(pairs), 1, 2 * step);
    align_tails(pairs);
  }

  int8_t* pair(size_t i) const { return bytes_.data() + 2 * i * step; }
  /// The sum of plane `i`.
  int32_t sum(size_t i) const { return sums_.data()[i]; }

  /// Follows the writing of a pair.
  void finish(size_t i) const {
    align_tails(i);
    const int64_t shape[] = {1, static_cast<int64_t>(length)}, strides[] = {0, 1};
    const View ones{reinterpret_cast<std::byte*>(ones_.data()), DType::Int8, shape, strides};
    const auto sums = loops.bytes(pair(i), step, {ones, 0}, 0);
    for (size_t k = 0; k < 2; ++k) sums_.data()[2 * i + k] = sums[k].get(0);
  }

  /// Pair `i` times columns to each of whose elements `offset` is added.
  std::array<Four<int32_t>, 2> times(size_t i, const Columns& b) const {
    return loops.bytes(pair(i), step, b, offset == 0 ? 0 : static_cast<int32_t>(0x80808080));
  }

  const ByteLoops& loops = ByteLoops::best();
  const size_t length, step;
  const int32_t offset;

 private:
  /// Moves a last, partial step to its end, with zeros where it overlaps the step before.
  void align_tails(size_t i) const {
    const size_t gap = step - length;
    for (size_t k = 1; k <= 2 && gap > 0; ++k) {
      int8_t* last = pair(i) + k * step - kStepBytes;
      std::memmove(last + gap, last, kStepBytes - gap);
      std::memset(last, 0, gap);
    }
  }

  Scratch<int8_t> bytes_;
  Scratch<int32_t> sums_;
  Scratch<int8_t> ones_;
};

/// Writes those of a tile's numbers that lie within the row.
template <class T>
void store_tile(const View& out, size_t row, size_t column, Four<T> values) {
  const size_t columns = out.shape[1];
  T* to = &element<T>(out.data) + row * columns + column;
  if (column + 4 <= columns) return values.store_unaligned(to);
  std::memcpy(to, &values, (columns - column) * sizeof(T));
}

/// Shares the columns among threads, as `body(first, end)` for each strip.
void each_strip(const View& out, const View& a, const auto& body) {
  const size_t columns = out.shape[1];
  each_range((columns + kStripColumns - 1) / kStripColumns,
             product_cost(out.shape[0], a.shape[1], columns) / 4, [&](size_t begin, size_t end) {
               for (size_t j = begin * kStripColumns; begin < end; ++begin, j += kStripColumns)
                 body(j, std::min(columns, j + kStripColumns));
             });
}

/// The power of two in whose multiples a row fits two signed bytes. It is not a normal number if
/// the row is not finite, or is too small.
float unit_for(const float* row, size_t n) {
  int32_t largest = 0;
  SAMPAN_VECTORISE
  for (size_t k = 0; k < n; ++k)
    largest = std::max(largest, std::bit_cast<int32_t>(row[k]) & 0x7FFFFFFF);
  if (largest == 0) return 1;
  // Two signed bytes reach 32,639, which is a little less than 2^15.
  const float bound = std::bit_cast<float>(largest) * 1.004F;
  return std::bit_cast<float>(std::bit_cast<int32_t>(bound) & 0x7F800000) * 0x1p-14F;
}

template <size_t stride>
void split_row(int8_t* high, int8_t* low, const float* row, size_t n, float factor) {
  constexpr float kRounder = 0x1.8p23F;  // A sum with this has the integer in its low bits.
  SAMPAN_VECTORISE
  for (size_t k = 0; k < n; ++k) {
    const auto whole = std::bit_cast<int32_t>(row[k * stride] * factor + kRounder);
    high[k] = static_cast<int8_t>((whole + 128) >> 8);
    low[k] = static_cast<int8_t>(whole);
  }
}

/// A shorter column is less than one step, and the sums over a longer one could overflow.
bool fits_loops(const View& b) { return size_t(b.shape[1]) >= kStepBytes && b.shape[1] <= 65'536; }

}  // namespace

bool SimdBackend::quantized_gemm(View out, View a, View b, View scales) {
  if (!fits_loops(b)) return false;
  const size_t rows = a.shape[0], depth = a.shape[1];
  const bool has_nibbles = b.dtype == DType::UInt8;
  const Planes planes(rows << has_nibbles, b);
  const Scratch<float> units(rows);
  each_range(rows, a.size() * 2, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const float* row = &element<float>(a.data) + i * depth;
      const float factor = 1 / (units.data()[i] = unit_for(row, depth));
      for (size_t odd = 0; odd <= has_nibbles; ++odd) {
        int8_t* high = planes.pair((i << has_nibbles) + odd);
        (has_nibbles ? split_row<2> : split_row<1>)(high, high + planes.step, row + odd,
                                                    planes.length, factor);
        planes.finish((i << has_nibbles) + odd);
      }
    }
  });
  if (!std::all_of(units.data(), units.data() + rows, [](float x) { return std::isnormal(x); }))
    return false;

  const auto tile = [&](size_t i, const Columns& columns) {
    if (has_nibbles) {
      return planes.loops.nibbles(planes.pair(2 * i), planes.step, columns,
                                  &element<float>(scales.data));
    }
    const auto [high, low] = planes.times(i, columns);
    return (to_float(high - planes.offset * planes.sum(2 * i)) * 256 +
            to_float(low - planes.offset * planes.sum(2 * i + 1))) *
           columns.pick<float>(scales);
  };
  if (rows == 1) {
    // A tile's columns lie far apart, so that each goes on where one of the last tile ended.
    const size_t apart = (out.size() + 3) / 4;
    each_range(apart, product_cost(1, depth, out.size()), [&](size_t j, size_t end) {
      for (; j < end; ++j) {
        const Columns columns(b, j, apart);
        const auto sums = std::bit_cast<std::array<float, 4>>(tile(0, columns) * *units.data());
        for (size_t k = 0; k < 4 && j + k * apart == columns.index[k]; ++k)
          (&element<float>(out.data))[columns.index[k]] = sums[k];
      }
    });
    return true;
  }
  each_strip(out, a, [&](size_t first, size_t end) {
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = first; j < end; j += 4)
        store_tile<float>(out, i, j, tile(i, {b, j}) * units.data()[i]);
    }
  });
  return true;
}

bool SimdBackend::integer_gemm(View out, View a, View a_zeros, View b, View b_zeros) {
  if (!fits_loops(b)) return false;
  const size_t rows = a.shape[0], depth = a.shape[1], pairs = (rows + 1) / 2;
  const uint8_t lowered = a.dtype == DType::UInt8 ? 128 : 0;
  const Planes planes(pairs, b);
  each_range(pairs, a.size() / 4, [&](size_t begin, size_t end) {
    for (size_t i = 2 * begin; i < 2 * end; ++i) {
      const uint8_t* row = &element<uint8_t>(a.data) + std::min(i, rows - 1) * depth;
      int8_t* plane = planes.pair(0) + i * planes.step;
      SAMPAN_VECTORISE
      for (size_t k = 0, n = depth, flip = lowered; k < n; ++k)
        plane[k] = static_cast<int8_t>(row[k] ^ flip);
      if (i % 2 == 1) planes.finish(i / 2);
    }
  });

  // The loops give the sum of p * q, and that of (p + a_shift) * (q - b_shift) is wanted.
  each_strip(out, a, [&](size_t first, size_t end) {
    Four<int32_t> b_shifts[kStripColumns / 4], b_sums[kStripColumns / 4];
    for (size_t j = first, t = 0; j < end; j += 4, ++t) {
      const Columns columns(b, j);
      b_shifts[t] = columns.pick<int32_t>(b_zeros) + planes.offset;
      b_sums[t] = planes.times(pairs, columns)[0] - b_shifts[t] * static_cast<int32_t>(depth);
    }
    for (size_t pair = 0; pair < pairs; ++pair) {
      for (size_t j = first, t = 0; j < end; j += 4, ++t) {
        const auto sums = planes.times(pair, {b, j});
        for (size_t i = 2 * pair; i < std::min(rows, 2 * pair + 2); ++i) {
          const int32_t a_shift = lowered - (&element<int32_t>(a_zeros.data))[i];
          store_tile<int32_t>(out, i, j,
                              sums[i % 2] - b_shifts[t] * planes.sum(i) + b_sums[t] * a_shift);
        }
      }
    }
  });
  return true;
}

}  // namespace sampan
