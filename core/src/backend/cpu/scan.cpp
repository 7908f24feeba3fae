#include <numeric>

#include "backend/cpu/cpu.h"
#include "backend/cpu/fold.h"
#include "backend/cpu/lanes.h"
#include "backend/runs.h"

namespace sampan {

void CpuBackend::scan(const fn::Fold& fold, View out, View x) {
  with_fold(fold, x.dtype, [&]<class T>(auto f) {
    Lane<T> lane(x), running(out);
    Runs({out.lane_heads(), x.lane_heads()}).each_element([&](const auto& at) {
      lane.load(at[1]);
      std::partial_sum(lane.begin(), lane.end(), running.begin(), f);
      running.store(at[0]);
    });
  });
}

}  // namespace sampan
