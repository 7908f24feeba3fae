#include <cmath>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

template <class T>
void fold_running(auto f, Strip to, Strip from, int64_t length) {
  // The first totals are rounded at each step as Paddle's are, which shows in what is printed.
  constexpr int64_t kRoundedSteps = 32;
  constexpr bool is_exact =
      std::same_as<decltype(f), fn::Maximum> || std::same_as<decltype(f), fn::Minimum>;
  constexpr bool is_widened = std::same_as<T, float> && !is_exact;
  std::conditional_t<is_widened, double, T> total{};
  alignas(T) std::byte room[kChunk * sizeof(T)];
  T* staged = &element<T>(room);
  for (int64_t first = 0; first < length; first += kChunk) {
    const int64_t n = std::min(kChunk, length - first);
    const T* x = dense(from.from(first), n, staged);
    T* out = to.is_dense(dtype_of<T>()) ? &element<T>(to.data) + first : staged;
    int64_t i = 0;
    if (first == 0) total = out[i++] = x[0];
    for (; i < n; ++i) {
      total = f(total, static_cast<decltype(total)>(x[i]));
      out[i] = static_cast<T>(total);
      if constexpr (is_widened) {
        if (first + i < kRoundedSteps && std::isnormal(out[i])) [[unlikely]]
          total = out[i];
      }
    }
    if (out == staged) convert(to.from(first), Strip::of(staged), n);
  }
}

}  // namespace

void CpuBackend::scan(const fn::Fold& fold, View out, View x) {
  if (x.size() == 0) return;
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 8 * x.shape.back(), [&](Runs& lanes) {
    with_fold(fold, x.dtype, [&]<class T>(auto f) {
      lanes.each_element([&](const auto& at) {
        fold_running<T>(f, {at[0], out.dtype, out.lane_step()}, {at[1], x.dtype, x.lane_step()},
                        x.shape.back());
      });
    });
  });
}

}  // namespace sampan
