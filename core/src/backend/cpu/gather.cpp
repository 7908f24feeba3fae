#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/fold.h"
#include "backend/runs.h"
#include "check.h"

namespace sampan {
namespace {

/// The indexed side of a gather or a scatter. The walk leaves its axis alone, and each index then
/// adds its own step along it.
class Indexed {
 public:
  Indexed(View view, int64_t axis)
      : shape_(view.shape.begin(), view.shape.end()),
        view_(view),
        size_(view.shape[axis]),
        step_(view.strides[axis] * size_of(view.dtype)) {
    shape_[axis] = 1;
  }

  View heads() const { return {view_.data, view_.dtype, shape_, view_.strides}; }

  std::byte* pick(std::byte* head, std::byte* index) const {
    const int64_t i = element<int64_t>(index);
    require<IndexError>(-size_ <= i && i < size_, "index", "the index ", i,
                        " is out of range for an axis of size ", size_);
    return head + (i < 0 ? i + size_ : i) * step_;
  }

 private:
  Shape shape_;
  View view_;
  int64_t size_, step_;
};

}  // namespace

void CpuBackend::gather(View out, View x, View index, int64_t axis) {
  const Indexed source(x, axis);
  Runs run({out, source.heads(), index});
  if (run.steps[2] == 0) {  // One index serves a whole run, as when rows are picked.
    for (; run; run.next()) {
      convert({run.at[0], out.dtype, run.steps[0]},
              {source.pick(run.at[1], run.at[2]), x.dtype, run.steps[1]}, run.length);
    }
    return;
  }
  with_size_of(out.dtype, [&]<class T> {
    run.each_element(
        [&](const auto& at) { element<T>(at[0]) = element<T>(source.pick(at[1], at[2])); });
  });
}

void CpuBackend::scatter(const std::optional<fn::Fold>& fold, View out, View index, View updates,
                         int64_t axis) {
  const Indexed target(out, axis);
  Runs run({updates, target.heads(), index});
  if (!fold) {
    return with_size_of(out.dtype, [&]<class T> {
      run.each_element(
          [&](const auto& at) { element<T>(target.pick(at[1], at[2])) = element<T>(at[0]); });
    });
  }
  with_fold(*fold, out.dtype, [&]<class T>(auto f) {
    run.each_element([&](const auto& at) {
      const Strip place{target.pick(at[1], at[2]), out.dtype, sizeof(T)};
      T old, update;
      T folded = f(*dense(place, 1, &old), *dense({at[0], out.dtype, sizeof(T)}, 1, &update));
      if (out.dtype == dtype_of<T>()) {
        element<T>(place.data) = folded;
      } else {
        convert(place, Strip::of(&folded), 1);
      }
    });
  });
}

void CpuBackend::nonzero(View out, View mask) {
  auto* position = &element<int64_t>(out.data);
  for (int64_t i = 0; i < mask.shape[0]; ++i) {
    if (element<bool>(mask.data + i * mask.lane_step())) *position++ = i;
  }
}

}  // namespace sampan
