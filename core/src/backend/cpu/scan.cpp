#include <cmath>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lanes.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

template <class T>
void fold_running(auto f, Lane<T>& lane) {
  // The first totals are rounded at each step as Paddle's are, which shows in what is printed.
  constexpr size_t kRoundedSteps = 32;
  std::conditional_t<std::same_as<T, float>, double, T> total = lane[0];
  for (size_t i = 1; i < lane.size(); ++i) {
    total = f(total, static_cast<decltype(total)>(lane[i]));
    lane[i] = static_cast<T>(total);
    if constexpr (std::same_as<T, float>) {
      if (i < kRoundedSteps && std::isnormal(lane[i])) total = lane[i];
    }
  }
}

}  // namespace

void CpuBackend::scan(const fn::Fold& fold, View out, View x) {
  if (x.size() == 0) return;
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 8 * x.shape.back(), [&](Runs& lanes) {
    with_fold(fold, x.dtype, [&]<class T>(auto f) {
      Lane<T> lane(x);
      lanes.each_element([&](const auto& at) {
        lane.load(at[1]);
        fold_running(f, lane);
        convert({at[0], out.dtype, out.lane_step()}, Strip::of(lane.data()), lane.size());
      });
    });
  });
}

}  // namespace sampan
