#include <utility>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

/// Short runs would each pay for a call, and those of a transpose would use one element of each
/// cache line that they read. So both go by tiles, and along the rows if those are longer.
void copy_tiles(Runs& run, DType to, DType from) {
  const Runs::Axis rows = run.take_rows();
  const bool is_narrow = run.length < 16;
  const int64_t height = is_narrow ? 256 : 32, width = 64;
  for (; run; run.next()) {
    for (int64_t i = 0; i < rows.size; i += height) {
      for (int64_t j = 0; j < run.length; j += width) {
        Runs::Axis outer{std::min(height, rows.size - i), rows.steps};
        Runs::Axis inner{std::min(width, run.length - j), run.steps};
        const auto corner = [&](int view) {
          return run.at[view] + i * rows.steps[view] + j * run.steps[view];
        };
        if (is_narrow) std::swap(outer, inner);
        for (int64_t k = 0; k < outer.size; ++k) {
          convert({corner(0) + k * outer.steps[0], to, inner.steps[0]},
                  {corner(1) + k * outer.steps[1], from, inner.steps[1]}, inner.size);
        }
      }
    }
  }
}

/// With masks and no branch, since a condition cannot be predicted.
template <class T>
void select_run(const Runs& run, DType dtype) {
  T staged[2][kChunk];
  const std::byte* repeated[2] = {};
  for (int64_t first = 0; first < run.length; first += kChunk) {
    const int64_t n = std::min(kChunk, run.length - first);
    const T* sides[2];
    for (int i = 0; i < 2; ++i) {
      const Strip side = Strip{run.at[2 + i], dtype, run.steps[2 + i]}.from(first);
      sides[i] = side.step == sizeof(T) ? &element<T>(side.data) : staged[i];
      if (side.step != sizeof(T) && std::exchange(repeated[i], side.data) != side.data)
        convert({reinterpret_cast<std::byte*>(staged[i]), dtype, sizeof(T)}, side, n);
    }
    T* out = &element<T>(run.at[0]) + first;
    const uint8_t* condition = &element<uint8_t>(run.at[1]) + first;
    const T *x = sides[0], *y = sides[1];
    // Given a comparison here, GCC makes a branch of it.
    SAMPAN_VECTORISE
    for (size_t i = 0; i < static_cast<size_t>(n); ++i)
      out[i] = y[i] ^ ((x[i] ^ y[i]) & -((condition[i] + T{255}) >> 8));
  }
}

}  // namespace

void CpuBackend::copy(View out, View x) {
  Runs whole({out, x});
  each_piece(whole, 0, 1, [&](Runs& run) {
    if (run.axes() > 1 && run.axis(run.axes() - 2).size >= 16 &&
        (run.length < 16 || std::abs(run.steps[1]) >= 64))
      return copy_tiles(run, out.dtype, x.dtype);
    for (; run; run.next())
      copy_row({run.at[0], out.dtype, run.steps[0]}, {run.at[1], x.dtype, run.steps[1]},
               run.length);
  });
}

void CpuBackend::select(View out, View condition, View x, View y) {
  Runs whole({out, condition, x, y});
  each_piece(whole, 0, 2, [&](Runs& run) {
    run.favor_long_runs();
    for (; run.steps[1] == 0 && run; run.next()) {  // One condition serves a whole run.
      const int side = element<bool>(run.at[1]) ? 2 : 3;
      copy_row({run.at[0], out.dtype, run.steps[0]}, {run.at[side], out.dtype, run.steps[side]},
               run.length);
    }
    with_size_of(out.dtype, [&]<class T> {
      if constexpr (std::integral<T> && sizeof(T) >= 4) {
        const bool is_dense = run.length >= 16 && run.steps[0] == sizeof(T) && run.steps[1] == 1;
        for (; is_dense && run; run.next()) select_run<T>(run, out.dtype);
      }
      run.each_element([](const auto& at) {
        const T chosen[] = {element<T>(at[3]), element<T>(at[2])};
        element<T>(at[0]) = chosen[element<bool>(at[1])];
      });
    });
  });
}

}  // namespace sampan
