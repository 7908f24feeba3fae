#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/runs.h"

namespace sampan {

void CpuBackend::copy(View out, View x) {
  for (Runs run({out, x}); run; run.next()) {
    convert({run.at[0], out.dtype, run.steps[0]}, {run.at[1], x.dtype, run.steps[1]}, run.length);
  }
}

void CpuBackend::select(View out, View condition, View x, View y) {
  with_size_of(out.dtype, [&]<class T> {
    Runs({out, condition, x, y}).each_element([](const auto& at) {
      element<T>(at[0]) = element<T>(at[element<bool>(at[1]) ? 2 : 3]);
    });
  });
}

}  // namespace sampan
