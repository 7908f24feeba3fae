// Copies that exchange two axes of 4-byte elements, which go by squares in registers.
#include "backend/cpu/simd/backend.h"
#include "backend/cpu/simd/matrix.h"
#include "backend/cpu/walk.h"

namespace sampan {

void SimdBackend::copy(View out, View x) {
  constexpr int64_t kSide = 32, kBytes = sizeof(float);
  if (out.dtype != x.dtype || size_of(x.dtype) != kBytes || x.shape.size() < 2 ||
      x.strides.back() == 1)
    return CpuBackend::copy(out, x);
  Runs whole({out, x});
  const int across = whole.axes() - 2;
  if (across < 0 || whole.steps[0] != kBytes || whole.axis(across).steps[1] != kBytes ||
      std::min(whole.length, whole.axis(across).size) < kSide / 2)
    return CpuBackend::copy(out, x);
  each_piece(whole, 0, 2, [](Runs& run) {
    for (const Runs::Axis rows = run.take_rows(); run; run.next()) {
      const auto matrix = [&](int view) {
        return Matrix<float>{&element<float>(run.at[view]), static_cast<size_t>(rows.size),
                             static_cast<size_t>(run.length),
                             static_cast<ptrdiff_t>(rows.steps[view] / kBytes),
                             static_cast<ptrdiff_t>(run.steps[view] / kBytes)};
      };
      for (int64_t i = 0; i < rows.size; i += kSide)
        transfer<false>(matrix(0).block(i, 0, kSide, run.length),
                        matrix(1).block(i, 0, kSide, run.length));
    }
  });
}

}  // namespace sampan
