#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/walk.h"

namespace sampan {

void CpuBackend::copy(View out, View x) {
  Runs whole({out, x});
  each_piece(whole, 0, 1, [&](Runs& run) {
    for (; run; run.next())
      convert({run.at[0], out.dtype, run.steps[0]}, {run.at[1], x.dtype, run.steps[1]}, run.length);
  });
}

void CpuBackend::select(View out, View condition, View x, View y) {
  Runs whole({out, condition, x, y});
  each_piece(whole, 0, 4, [&](Runs& run) {
    with_size_of(out.dtype, [&]<class T> {
      run.each_element([](const auto& at) {
        const T chosen[] = {element<T>(at[3]), element<T>(at[2])};
        element<T>(at[0]) = chosen[element<bool>(at[1])];
      });
    });
  });
}

}  // namespace sampan
