#include <numeric>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lanes.h"
#include "backend/cpu/walk.h"

namespace sampan {

void CpuBackend::scan(const fn::Fold& fold, View out, View x) {
  if (x.size() == 0) return;
  Runs whole({out.lane_heads(), x.lane_heads()});
  each_piece(whole, 0, 8 * x.shape.back(), [&](Runs& lanes) {
    with_fold(fold, x.dtype, [&]<class T>(auto f) {
      Lane<T> lane(x), running(out);
      lanes.each_element([&](const auto& at) {
        lane.load(at[1]);
        std::partial_sum(lane.begin(), lane.end(), running.begin(), f);
        running.store(at[0]);
      });
    });
  });
}

}  // namespace sampan
