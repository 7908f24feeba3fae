#include <algorithm>

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/walk.h"

namespace sampan {
namespace {

/// The indexed side of a gather or a scatter. The walk leaves its axis alone, and each index then
/// adds its own step along it.
class Indexed {
 public:
  Indexed(View view, int64_t axis)
      : shape_(view.shape.begin(), view.shape.end()), view_(view), axis_(axis) {
    shape_[axis] = 1;
  }

  View heads() const { return {view_.data, view_.dtype, shape_, view_.strides}; }

  /// A function from a head and the address of an index to that of an element.
  auto picker() const {
    const int64_t size = view_.shape[axis_], step = view_.strides[axis_] * size_of(view_.dtype);
    return [size, step](std::byte* head, std::byte* index) {
      int64_t i = element<int64_t>(index);
      if (static_cast<uint64_t>(i) >= static_cast<uint64_t>(size)) [[unlikely]] {
        if (i < -size || i >= size) refuse_index(i, size);
        i += size;
      }
      return head + i * step;
    };
  }

 private:
  Shape shape_;
  View view_;
  int64_t axis_;
};

}  // namespace

void CpuBackend::gather(View out, View x, View index, int64_t axis) {
  const Indexed source(x, axis);
  Runs whole({out, source.heads(), index});
  const bool picks_rows = whole.steps[2] == 0 && whole.length >= 8;  // One index serves a run.
  each_piece(whole, 0, picks_rows ? 1 : 6, [&](Runs& run) {
    const auto pick = source.picker();
    for (; picks_rows && run; run.next()) {
      copy_row({run.at[0], out.dtype, run.steps[0]},
               {pick(run.at[1], run.at[2]), x.dtype, run.steps[1]}, run.length);
    }
    run.favor_long_runs();
    with_size_of(out.dtype, [&]<class T> {
      run.each_element([=](const auto& at) { element<T>(at[0]) = element<T>(pick(at[1], at[2])); });
    });
  });
}

void CpuBackend::scatter(const std::optional<fn::Fold>& fold, View out, View index, View updates,
                         int64_t axis) {
  const Indexed target(out, axis);
  Runs whole({updates, target.heads(), index});
  each_piece(whole, 1, 6, [&](Runs& run) {
    const auto pick = target.picker();
    if (!fold) {
      for (; run.steps[2] == 0 && run.length >= 8 && run; run.next()) {
        copy_row({pick(run.at[1], run.at[2]), out.dtype, run.steps[1]},
                 {run.at[0], out.dtype, run.steps[0]}, run.length);
      }
      return with_size_of(out.dtype, [&]<class T> {
        run.each_element(
            [=](const auto& at) { element<T>(pick(at[1], at[2])) = element<T>(at[0]); });
      });
    }
    with_fold(*fold, out.dtype, [&]<class T>(auto f) {
      // One index serves a whole run, as in the gradient of an embedding.
      const bool adds_rows = std::is_floating_point_v<T> && out.dtype == dtype_of<T>() &&
                             run.steps[0] == sizeof(T) && run.steps[1] == sizeof(T) &&
                             run.steps[2] == 0;
      for (; adds_rows && run; run.next()) {
        T* row = &element<T>(pick(run.at[1], run.at[2]));
        std::transform(row, row + run.length, &element<T>(run.at[0]), row, f);
      }
      run.each_element([=, dtype = out.dtype](const auto& at) {
        const Strip place{pick(at[1], at[2]), dtype, sizeof(T)};
        if (dtype == dtype_of<T>()) {
          element<T>(place.data) = f(element<T>(place.data), element<T>(at[0]));
          return;
        }
        T both[2];
        convert(Strip::of(&both[0]), place, 1);
        convert(Strip::of(&both[1]), {at[0], dtype, sizeof(T)}, 1);
        both[0] = f(both[0], both[1]);
        convert(place, Strip::of(both), 1);
      });
    });
  });
}

bool CpuBackend::nonzero(View out, View mask) {
  auto* position = &element<int64_t>(out.data);
  // Another library may have written to a shared mask since it was counted.
  const int64_t* const end = position + out.size();
  const int64_t n = mask.shape[0], step = mask.lane_step();
  for (int64_t i = 0; i < n && position != end; ++i) {
    *position = i;  // With no branch, since a mask cannot be predicted.
    position += element<uint8_t>(mask.data + i * step) != 0;
  }
  return true;
}

}  // namespace sampan
