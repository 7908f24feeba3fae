// Convolution with 3 x 3 filters by Winograd's F(2 x 2, 3 x 3). A tile of 2 x 2 outputs takes 16
// multiplications and not 36: the filter and the 4 x 4 inputs under the tile are each transformed
// to 16 numbers, whose products are transformed to the outputs. Over all channels those are 16
// matrix products. The gradient of the weight takes the same steps in another order.
#include <array>
#include <atomic>

#include "backend/cpu/convert.h"
#include "backend/cpu/simd/gemm.h"
#include "backend/cpu/simd/phases.h"

namespace sampan {
namespace {

constexpr size_t kPositions = 16;
template <size_t n>
using Line = std::array<Batch<float>, n>;

// The transforms along one axis. The last two are the transposes of the two before them.
constexpr auto kFromInput = [](Line<4> d) {
  return Line<4>{d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
};
constexpr auto kFromFilter = [](Line<3> g) {
  return Line<4>{g[0], (g[0] + g[2] + g[1]) * 0.5F, (g[0] + g[2] - g[1]) * 0.5F, g[2]};
};
constexpr auto kToOutput = [](Line<4> m) {
  return Line<2>{m[0] + m[1] + m[2], m[1] - m[2] - m[3]};
};
constexpr auto kToFilter = [](Line<4> u) {
  return Line<3>{u[0] + (u[1] + u[2]) * 0.5F, (u[1] - u[2]) * 0.5F, (u[1] + u[2]) * 0.5F + u[3]};
};
constexpr auto kFromOutput = [](Line<2> y) {
  return Line<4>{y[0], y[0] + y[1], y[0] - y[1], -y[1]};
};

/// A square of stretches, each at its offset. They have room up to a whole batch.
struct Square {
  float* data;
  const size_t* offsets;
};

/// Applies `along` down and across `n` squares whose side is `side`.
template <size_t side, class Along>
[[gnu::noinline]] void transform(Square to, Square from, size_t n, Along along) {
  constexpr size_t result = std::tuple_size_v<std::invoke_result_t<Along, Line<side>>>;
  for (Whole<float> at{0}; at.first < n; at.first += Batch<float>::size) {
    Line<result> columns[side];
#pragma GCC unroll 4
    for (size_t j = 0; j < side; ++j) {
      Line<side> column;
#pragma GCC unroll 4
      for (size_t i = 0; i < side; ++i) column[i] = at.load(from.data + from.offsets[i * side + j]);
      columns[j] = along(column);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < result; ++i) {
      Line<side> row;
#pragma GCC unroll 4
      for (size_t j = 0; j < side; ++j) row[j] = columns[j][i];
      const Line<result> done = along(row);
#pragma GCC unroll 4
      for (size_t j = 0; j < result; ++j) at.store(to.data + to.offsets[i * result + j], done[j]);
    }
  }
}

size_t whole_batches(size_t n) {
  return (n + Batch<float>::size - 1) / Batch<float>::size * Batch<float>::size;
}

/// A matrix for each position.
struct Positions {
  Positions(size_t rows, size_t columns)
      : rows(rows),
        stride(whole_batches(columns)),
        room(kPositions * spaced<float>(rows * stride)) {
    for (size_t i = 0; i < kPositions; ++i) offsets[i] = i * spaced<float>(rows * stride);
  }

  Square row(size_t i) const { return {room.data() + i * stride, offsets}; }
  Matrix<float> at(size_t position, size_t columns) const {
    return {room.data() + offsets[position], rows, columns, static_cast<ptrdiff_t>(stride)};
  }

  size_t rows, stride, offsets[kPositions];
  Scratch<float> room;
};

/// Between the transformed weights and `weight`, which it adds to if it is the `is_unknown`. With
/// `flips` the taps are taken in the opposite order.
void transform_weight(const Positions& u, const View& weight, bool is_unknown, bool flips) {
  const size_t channels = weight.shape[1];
  size_t taps[9];
  for (size_t t = 0; t < 9; ++t) taps[t] = (flips ? 8 - t : t) * u.stride;
  each_range(u.rows, 3 * weight.size(), [&](size_t f, size_t end) {
    std::vector<float> room(9 * u.stride);
    const Matrix<float> by_tap{room.data(), 9, channels, static_cast<ptrdiff_t>(u.stride)};
    for (; f < end; ++f) {
      const Matrix<float> filter{&element<float>(weight.data) + f * channels * 9, channels, 9, 9};
      if (is_unknown) {
        transform<4>({room.data(), taps}, u.row(f), channels, kToFilter);
        transfer<true>(filter, by_tap.transposed());
      } else {
        transfer<false>(by_tap, filter.transposed());
        transform<3>(u.row(f), {room.data(), taps}, channels, kFromFilter);
      }
    }
  });
}

/// The transforms subtract, and would turn an infinite result into NaN.
bool is_finite(const View& x) {
  std::atomic<bool> is_so = true;
  each_range(x.size(), x.size(), [&](size_t begin, size_t end) {
    const float* first = &element<float>(x.data) + begin;
    if (!std::isfinite(sum_of<float>(end - begin, [=](auto at) { return at.load(first); })))
      is_so = false;
  });
  return is_so;
}

/// The input or the output of some images, staged so that their tiles follow each other.
struct Staged {
  /// An image has `places` for tiles, in rows of `width`.
  Staged(const View& x, const Slide& down, const Slide& across, size_t width, size_t places,
         size_t images)
      : view(x),
        plane(down.length * across.length),
        places(places),
        phases(down, across, width,
               spaced<float>(images * places + width + 1 + Batch<float>::size)),
        room(x.shape[1] * phases.size) {}

  /// Stages some images, or with `folds` adds to them.
  void move(size_t first, size_t images, bool folds) const {
    each_range(view.shape[1], 3 * view.shape[1] * images * plane, [&](size_t c, size_t end) {
      for (; c < end; ++c) {
        float* staged = room.data() + c * phases.size;
        if (!folds) std::fill_n(staged, phases.size, 0);
        for (size_t i = 0; i < images; ++i) {
          float* channel = &element<float>(view.data) + ((first + i) * view.shape[1] + c) * plane;
          folds ? phases.fold(channel, staged + i * places)
                : phases.stage(staged + i * places, channel);
        }
      }
    });
  }

  /// Calls `visit(channel, square)` for the `n` tiles from `first` on.
  void each_channel(size_t first, size_t n, const auto& visit) const {
    each_range(view.shape[1], view.shape[1] * n * 2 * kPositions, [&](size_t c, size_t end) {
      for (; c < end; ++c)
        visit(c, Square{room.data() + c * phases.size + first, phases.taps.data()});
    });
  }

  const View& view;
  size_t plane, places;
  Phases phases;
  Scratch<float> room;
};

}  // namespace

bool convolve_by_winograd(const Convolution& c, Convolution::Part unknown, View x, View weight,
                          View y) {
  const auto is_plain = [](const Slide& s) {
    return s.size == 3 && s.stride == 1 && s.dilation == 1;
  };
  if (c.groups != 1 || !is_flat(c.slides) || !is_plain(c.slides[1]) || !is_plain(c.slides[2]))
    return false;
  // The gradient of the input is a convolution of that of the output, by the flipped filters.
  const bool flips = unknown == Convolution::kInput, finds_weight = unknown == Convolution::kWeight;
  if (flips) std::swap(x, y);
  Slide in[2], out[2];
  for (int i = 0; i < 2; ++i) {
    const Slide& s = c.slides[1 + i];
    const int64_t outputs = flips ? s.length : s.count, tiles = (outputs + 1) / 2;
    in[i] = {flips ? s.count : s.length, tiles, 4, 2, 1, flips ? 2 - s.before : s.before};
    out[i] = {outputs, tiles, 2, 2};
  }
  const size_t width = in[1].count + 1, places = (in[0].count + 1) * width;
  const size_t batch = x.shape[0], channels = x.shape[1], filters = y.shape[1];
  // The transforms cost about as much as 24 more tiles, and 8 more channels on each side.
  const double work = kPositions * (batch * places + 24.0) * (channels + 8.0) * (filters + 8.0);
  if (work > 9.0 * y.size() * channels) return false;
  if (!is_finite(x) || !is_finite(finds_weight ? y : weight)) return false;

  const Positions u(weight.shape[0], weight.shape[1]);
  if (finds_weight) std::fill_n(u.room.data(), kPositions * u.offsets[1], 0);
  if (!finds_weight) transform_weight(u, weight, false, flips);
  const size_t most_images = std::clamp<size_t>(512 / places, 1, batch),
               block = finds_weight ? 256 : 64;
  const Staged input(x, in[0], in[1], width, places, most_images),
      output(y, out[0], out[1], width, places, most_images);

  const auto run_blocks = [&](size_t first, size_t end) {
    const Positions v(channels, block), m(filters, block);
    for (; first < end; first += block) {
      const size_t n = whole_batches(std::min(block, end - first));
      input.each_channel(
          first, n, [&](size_t i, Square tiles) { transform<4>(v.row(i), tiles, n, kFromInput); });
      if (finds_weight)
        output.each_channel(first, n, [&](size_t i, Square tiles) {
          transform<2>(m.row(i), tiles, n, kFromOutput);
        });
      each_range(
          kPositions, kPositions * product_cost(filters, channels, n), [&](size_t p, size_t last) {
            for (; p < last; ++p) {
              const Matrix<float> w = u.at(p, weight.shape[1]);
              finds_weight ? multiply(w, m.at(p, n), v.at(p, n).transposed(), true)
                           : multiply(m.at(p, n), flips ? w.transposed() : w, v.at(p, n), false);
            }
          });
      if (!finds_weight)
        output.each_channel(
            first, n, [&](size_t i, Square tiles) { transform<4>(tiles, m.row(i), n, kToOutput); });
    }
  };
  for (size_t image = 0; image < batch; image += most_images) {
    const size_t images = std::min(most_images, batch - image);
    // The last image's last row of places has no tile.
    const size_t tiles = images * places - width - 1, blocks = (tiles + block - 1) / block;
    input.move(image, images, false);
    if (finds_weight) output.move(image, images, false);
    // Threads take whole blocks if there are enough, and otherwise share each step of one.
    const int64_t cost = kPositions * product_cost(filters, channels, tiles);
    const bool shares_blocks =
        !finds_weight && blocks >= 3 * static_cast<size_t>(threads_for(cost));
    each_range(blocks, shares_blocks ? cost : 0, [&](size_t begin, size_t end) {
      run_blocks(begin * block, std::min(end * block, tiles));
    });
    if (!finds_weight) output.move(image, images, true);
  }
  if (finds_weight) transform_weight(u, weight, true, false);
  return true;
}

}  // namespace sampan
