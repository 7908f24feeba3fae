// Attention, a few queries at a time. Their scores stay in the cache and are never kept, so the
// gradient computes them again.
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/gemm.h"
#include "backend/cpu/simd/softmax.h"
#include "backend/cpu/threads.h"

namespace sampan {
namespace {

using Floats = Matrix<float>;

/// One head of a view of [batch, heads, rows, columns].
Floats head_of(const View& x, int64_t item, int64_t head) {
  return {reinterpret_cast<float*>(x.data) + item * x.strides[0] + head * x.strides[1],
          static_cast<size_t>(x.shape[2]), static_cast<size_t>(x.shape[3]),
          static_cast<ptrdiff_t>(x.strides[2]), static_cast<ptrdiff_t>(x.strides[3])};
}

/// Some queries of one head, and the keys that they may see.
struct QueryTile {
  static size_t most_rows(const Attention& a) {
    return std::clamp<int64_t>((1 << 17) / a.key.shape[2] / 12 * 12, 24, 96);
  }
  static size_t room(const Attention& a) { return most_rows(a) * spaced<float>(a.key.shape[2]); }
  static int64_t cost(const Attention& a) {
    return a.query.size() / a.query.shape[3] * a.key.shape[2] * (4 + a.query.shape[3] / 4);
  }

  QueryTile(const Attention& a, int64_t item, int64_t head, size_t first)
      : a(a), item(item), head(head), first(first) {
    rows = std::min<size_t>(most_rows(a), a.query.shape[2] - first);
    keys = a.key.shape[2];
    if (a.first_query) keys = std::min<size_t>(keys, *a.first_query + first + rows);
  }

  Floats by_query(const View& x) const { return head_of(x, item, head).block(first, 0, rows, -1); }
  Floats by_key(const View& x) const {
    return head_of(x, item, head / (a.query.shape[1] / a.key.shape[1])).block(0, 0, keys, -1);
  }
  Floats scores_in(float* room) const { return {room, rows, keys, spaced<float>(keys)}; }

  /// Fills `weights` with the softmax of the scores, before dropout.
  void weigh(const Floats& weights) const {
    multiply(weights, by_query(a.query), by_key(a.key).transposed(), false);
    const auto scale = static_cast<float>(a.scale);
    for (size_t i = 0; i < rows; ++i) {
      float* row = &weights(i, 0);
      const size_t seen =
          a.first_query ? std::min<size_t>(keys, *a.first_query + first + i + 1) : keys;
      bool sees_any = true;
      if (a.bias) {
        const float* bias = &by_query(*a.bias)(i, 0);
        sees_any = std::any_of(bias, bias + seen, [](float b) { return b != -HUGE_VALF; });
        fill_with(row, seen, [=](auto score, auto b) { return score * scale + b; }, row, bias);
      } else if (scale != 1) {
        fill_with(row, seen, [=](auto score) { return score * scale; }, row);
      }
      if (sees_any) softmax_row(row, row, seen, false);
      std::fill(sees_any ? row + seen : row, row + keys, 0);
    }
  }

  /// to = from, after dropout.
  void drop(const Floats& to, const Floats& from) const {
    for (size_t i = 0; i < rows; ++i)
      fill_with(&to(i, 0), keys, std::multiplies(), &from(i, 0), &by_query(*a.dropout)(i, 0));
  }

  const Attention& a;
  int64_t item, head;
  size_t first, rows, keys;
};

}  // namespace

bool SimdBackend::attention(const Attention& a, View out) {
  if (out.dtype != DType::Float32) return false;
  const int64_t heads = a.query.shape[1], rows = QueryTile::most_rows(a);
  const int64_t tiles = (a.query.shape[2] + rows - 1) / rows;
  each_range(a.query.shape[0] * heads * tiles, QueryTile::cost(a), [&](int64_t i, int64_t end) {
    const Scratch<float> room(QueryTile::room(a));
    for (; i < end; ++i) {
      const QueryTile tile(a, i / tiles / heads, i / tiles % heads, i % tiles * rows);
      const Floats weights = tile.scores_in(room.data());
      tile.weigh(weights);
      if (a.dropout) tile.drop(weights, weights);
      multiply(tile.by_query(out), weights, tile.by_key(a.value), false);
    }
  });
  return true;
}

bool SimdBackend::attention_gradient(const Attention& a, View dquery, View dkey, View dvalue,
                                     View g) {
  const auto scale = static_cast<float>(a.scale);
  const auto add_tile = [&](const QueryTile& tile, float* room) {
    const Floats weights = tile.scores_in(room), d = tile.scores_in(room + QueryTile::room(a));
    tile.weigh(weights);
    if (a.dropout) tile.drop(d, weights);
    multiply(tile.by_key(dvalue), (a.dropout ? d : weights).transposed(), tile.by_query(g), true);
    multiply(d, tile.by_query(g), tile.by_key(a.value).transposed(), false);
    if (a.dropout) tile.drop(d, d);
    for (size_t i = 0; i < tile.rows; ++i) {
      float *row = &d(i, 0), *weight = &weights(i, 0);
      const auto mean = static_cast<float>(
          sum_of<float>(tile.keys, [=](auto at) { return at.load(row) * at.load(weight); }));
      fill_with(
          row, tile.keys, [=](auto x, auto w) { return (x - mean) * w * scale; }, row, weight);
    }
    multiply(tile.by_query(dquery), d, tile.by_key(a.key), false);
    multiply(tile.by_key(dkey), d.transposed(), tile.by_query(a.query), true);
  };
  // The heads that share a key add to one gradient, so they go to one thread.
  const int64_t shared = a.key.shape[1], group = a.query.shape[1] / shared;
  each_range(a.query.shape[0] * shared, 2 * QueryTile::cost(a), [&](int64_t begin, int64_t end) {
    const Scratch<float> room(2 * QueryTile::room(a));
    for (int64_t i = begin * group; i < end * group; ++i) {
      for (int64_t first = 0; first < a.query.shape[2]; first += QueryTile::most_rows(a))
        add_tile(QueryTile(a, i / a.query.shape[1], i % a.query.shape[1], first), room.data());
    }
  });
  return true;
}

}  // namespace sampan
