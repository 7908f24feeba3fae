// CUB folds long dense rows of float32, and a team a short lane. Anything else is folded in stages:
// several threads each fold a part of a result's elements, and the next stage folds the parts.
#include "backend/order.h"
#include "cuda/packs.cuh"

namespace sampan::nv {
namespace {

/// Among how many threads to share the `length` elements of each of `results`.
int64_t parts_for(int64_t results, int64_t length, bool are_neighbours) {
  // About as many as the largest GPUs hold at once.
  constexpr int64_t kThreads = 1 << 18, kWarp = 32;
  if (length <= 2 * kWarp) return 1;
  // Neighbouring threads must read neighbouring elements.
  const int64_t least = are_neighbours ? std::min(kWarp, length / 8) : 1;
  return std::clamp((kThreads - 1) / results + 1, least, length / 8);
}

/// Adds up the rows of a dense matrix.
template <class Floats>
void sum_columns(CudaBackend& gpu, View out, Floats x, int64_t rows) {
  using T = typename Floats::Element;
  constexpr int width = Floats::kWidth;
  const Divisor columns(out.size() / width);
  const int64_t parts = column_parts(rows, columns.value());
  const Buffer partial(gpu, Shape{parts, out.size()}, kDType<T>);
  each(gpu, parts * columns.value(), [=, sums = partial.data<Pack<T, width>>()] DEVICE(int64_t i) {
    Pack<T, width> total{};
    const int64_t turns = (rows - i / columns - 1) / parts + 1;
    UNROLL(8)
    for (int64_t turn = 0; turn < turns; ++turn) {
      const auto terms = x[i + turn * parts * columns.value()];
      for (int j = 0; j < width; ++j) total.at[j] += terms.at[j];
    }
    sums[i] = total;
  });
  gpu.reduce(fn::Add(), reshaped(out, {1, out.size()}), partial);
}

template <class T, class F>
void fold_as(CudaBackend& gpu, F f, View out, View x) {
  Layout heads = layout_of(x), rest = heads;
  for (size_t axis = 0; axis < x.shape.size(); ++axis)
    (out.shape[axis] == 1 ? heads : rest).shape[axis] = 1;
  const Walk<2> kept(gpu, {out, Array(x, heads)});
  const Walk<1> folded(gpu, {Array(x, rest)});
  const int64_t results = kept.size, length = folded.size, step = folded.axes[0].steps[0];
  const T identity = F::template kIdentity<T>;
  const DType from = x.dtype;
  const bool is_even = from == kDType<T> && folded.rank == 1;

  if constexpr (std::same_as<T, float> && !std::same_as<F, fn::LogAddExp>) {
    const bool are_rows = is_even && step == sizeof(T) && out.dtype == from && is_dense(x);
    if (are_rows && length >= 1024 && (results == 1 || (results >= 256 && results < INT_MAX))) {
      return fold_rows(gpu, &element<T>(out.data), &element<T>(x.data), results, length, f,
                       identity);
    }
  }

  const bool across = results == 1 || std::abs(step) < std::abs(kept.axes[0].steps[1]);
  if (16 < length && length <= 4096 && (across || results * length <= 1 << 20)) {
    return each_team(gpu, results, length, [=, as = out.dtype] DEVICE(Team team, int64_t i) {
      const auto at = kept[i];
      const T total = team.fold(length, identity, f, [&](int64_t j) {
        return load<T>(at[1] + (folded[j][0] - folded.first[0]), from);
      });
      if (team.leads()) store(at[0], as, total);
    });
  }
  if constexpr (std::floating_point<T> && std::same_as<F, fn::Add>) {
    if (length > 64 && !across && folded.rank == 1 && step == results * size_of(from) &&
        is_dense(x))
      return with_packs(results, [&](auto packs) { sum_columns(gpu, out, packs, length); }, x);
  }
  const int64_t parts = parts_for(results, length, across);
  std::optional<Buffer> partial;
  if (parts > 1) partial.emplace(gpu, Shape{results * parts}, kDType<T>);
  const View target = partial ? View(*partial) : out;
  each(gpu, results * parts,
       [=, to = target.data, as = target.dtype, size = size_of(target.dtype)] DEVICE(int64_t i) {
         std::byte* head = kept[across ? i / parts : i % results][1];
         int64_t next = across ? i % parts : i / results;
         T total = identity;
         // Four reads are on their way at once.
         for (; is_even && next + 3 * parts < length; next += 4 * parts) {
           const auto at = [&](int j) { return element<T>(head + (next + j * parts) * step); };
           total = f(total, f(f(at(0), at(1)), f(at(2), at(3))));
         }
         for (; next < length; next += parts)
           total = f(total, load<T>(head + (folded[next][0] - folded.first[0]), from));
         store(to + i * size, as, total);
       });
  if (!partial) return;
  const Layout by_result{{results, parts}, across ? Ints{parts, 1} : Ints{1, results}};
  fold_as<T>(gpu, f, reshaped(out, {results, 1}), Array(*partial, by_result));
}

/// Each stage finds the extreme among a part of the `length` positions that the last one left in
/// `among`, or at first among all.
template <class T>
void arg_extreme_as(CudaBackend& gpu, const Walk<2>& lanes, View x, bool largest, int64_t length,
                    const int64_t* among) {
  const int64_t step = x.lane_step(), parts = parts_for(lanes.size, length, true);
  const DType dtype = x.dtype;
  const Buffer left(gpu, Shape{parts > 1 ? lanes.size * parts : 0}, DType::Int64);
  each(gpu, lanes.size * parts, [=, winners = left.data<int64_t>()] DEVICE(int64_t i) {
    const auto at = lanes[i / parts];
    int64_t winner = -1;
    T best{};
    for (int64_t next = i % parts; next < length; next += parts) {
      const int64_t position = among != nullptr ? among[i / parts * length + next] : next;
      const T value = load<T>(at[1] + position * step, dtype);
      // NaN is the extreme in both directions.
      const bool ties = value == best || (value != value && best != best);
      const bool beats = value != value || (largest ? value > best : value < best);
      if (winner < 0 || (ties ? position < winner : beats)) winner = position, best = value;
    }
    (parts > 1 ? winners[i] : element<int64_t>(at[0])) = winner;
  });
  if (parts > 1) arg_extreme_as<T>(gpu, lanes, x, largest, parts, left.data<int64_t>());
}

}  // namespace

void CudaBackend::reduce(const fn::Fold& fold, View out, View x) {
  if (out.size() == 0) return;
  with_fold(fold, folded_dtype(out.dtype, x.dtype),
            [&]<class T>(auto f) { fold_as<OnGpu<T>>(*this, f, out, x); });
}

bool CudaBackend::arg_extreme(View out, View x, bool largest) {
  if (out.size() == 0) return true;
  const Walk<2> lanes(*this, {out.lane_heads(), x.lane_heads()});
  with_key_type(x.dtype, [&]<class T> {
    arg_extreme_as<T>(*this, lanes, x, largest, x.shape.back(), nullptr);
  });
  return true;
}

}  // namespace sampan::nv
