// Each thread keeps the best of a part of a lane in a sorted list, and the next stage takes the
// best of those lists. A large k is left to the sort.
#include "backend/order.h"
#include "cuda/elements.cuh"

namespace sampan::nv {
namespace {

constexpr int kMost = 64;

struct alignas(16) Candidate {
  uint64_t key;
  int64_t position;

  DEVICE bool beats(const Candidate& other) const {
    return key != other.key ? key < other.key : position < other.position;
  }
};

/// Chooses among `length` candidates of each lane: those in `among`, or at first all its elements.
template <class T>
void top_k_as(CudaBackend& gpu, View out, View x, bool descending, int64_t length,
              const Candidate* among) {
  const Walk<2> lanes(gpu, {out.lane_heads(), x.lane_heads()});
  // Each part has at least k candidates, and leaves at most an eighth of them.
  const int64_t k = out.shape.back(),
                parts = std::max<int64_t>(length / std::max<int64_t>(8 * k, 64), 1);
  const int64_t step = x.lane_step(), out_step = out.lane_step();
  const DType dtype = x.dtype;
  const Buffer left(gpu, parts > 1 ? lanes.size * parts * k * sizeof(Candidate) : 0);
  each(gpu, lanes.size * parts, [=, lists = left.data<Candidate>()] DEVICE(int64_t i) {
    const auto at = lanes[i / parts];
    Candidate best[kMost];
    int64_t held = 0;
    for (int64_t j = i % parts; j < length; j += parts) {
      Candidate next{0, j};
      if (among != nullptr) {
        next = among[i / parts * length + j];
      } else {
        const auto key = radix_key<uint64_t>(load<T>(at[1] + j * step, dtype));
        next.key = descending ? ~key : key;
      }
      if (held == k && !next.beats(best[k - 1])) continue;
      int64_t place = held < k ? held++ : k - 1;
      for (; place > 0 && next.beats(best[place - 1]); --place) best[place] = best[place - 1];
      best[place] = next;
    }
    for (int64_t j = 0; j < held; ++j) {
      if (parts > 1) lists[i * k + j] = best[j];
      if (parts == 1) element<int64_t>(at[0] + j * out_step) = best[j].position;
    }
  });
  if (parts > 1) top_k_as<T>(gpu, out, x, descending, parts * k, left.data<Candidate>());
}

}  // namespace

bool CudaBackend::top_k(View out, View x, bool descending) {
  // A stage takes time by the square of k, however few the elements are.
  if (out.shape.back() > (x.size() < 1 << 24 ? 8 : kMost)) return false;
  with_key_type(x.dtype,
                [&]<class T> { top_k_as<T>(*this, out, x, descending, x.shape.back(), nullptr); });
  return true;
}

}  // namespace sampan::nv
