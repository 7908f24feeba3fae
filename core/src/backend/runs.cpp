#include "backend/runs.h"

#include <algorithm>
#include <cstdlib>

namespace sampan {
namespace {

/// The step of `view` along an axis counted from the end. It is zero where the view broadcasts.
int64_t step_along(const View& view, size_t from_end) {
  if (from_end > view.shape.size()) return 0;
  const size_t axis = view.shape.size() - from_end;
  return view.shape[axis] == 1 ? 0 : view.strides[axis] * size_of(view.dtype);
}

bool continues(const Runs::Axis& outer, const Runs::Axis& inner) {
  return std::ranges::equal(outer.steps, inner.steps,
                            [&](int64_t a, int64_t b) { return a == b * inner.size; });
}

}  // namespace

Runs::Runs(std::initializer_list<View> views) {
  std::ranges::transform(views, at.begin(), &View::data);
  const auto shape = views.begin()->shape;

  int axes = 0;
  for (size_t i = 0; i < shape.size(); ++i) {
    size_ *= shape[i];
    if (shape[i] == 1) continue;
    Axis axis{shape[i], {}};
    std::ranges::transform(views, axis.steps.begin(),
                           [&](const View& view) { return step_along(view, shape.size() - i); });
    int place = axes++;
    for (; place > 0 && std::abs(outer_[place - 1].steps[0]) < std::abs(axis.steps[0]); --place) {
      outer_[place] = outer_[place - 1];
    }
    outer_[place] = axis;
  }

  for (int i = 0; i < axes; ++i) {
    Axis axis = outer_[i];
    if (rank_ > 0 && continues(outer_[rank_ - 1], axis)) axis.size *= outer_[--rank_].size;
    position_[rank_] = 0;
    outer_[rank_++] = axis;
  }

  done_ = size_ == 0;
  if (rank_ > 0) {
    --rank_;
    length = outer_[rank_].size;
    steps = outer_[rank_].steps;
  }
}

int Runs::axis_to_cut(int moving) const {
  // The outermost axis that is long enough to split evenly, or else the longest.
  constexpr int64_t kLongEnough = 32;
  int best = -1;
  for (int i = 0; i <= rank_ && (best < 0 || axis(best).size < kLongEnough); ++i) {
    if (axis(i).steps[moving] != 0 && (best < 0 || axis(i).size > axis(best).size)) best = i;
  }
  return best;
}

Runs Runs::piece(int axis, int64_t begin, int64_t end) const {
  Runs part = *this;
  const auto [whole, moves] = this->axis(axis);
  (axis == rank_ ? part.length : part.outer_[axis].size) = end - begin;
  part.size_ = size_ / whole * (end - begin);
  for (int view = 0; view < kMaxViews; ++view) part.at[view] += begin * moves[view];
  return part;
}

void Runs::favor_long_runs() {
  if (rank_ == 0 || length >= 8 || outer_[rank_ - 1].size < 32) return;
  std::swap(length, outer_[rank_ - 1].size);
  std::swap(steps, outer_[rank_ - 1].steps);
}

Runs::Axis Runs::take_rows(int still) {
  if (rank_ == 0 || outer_[rank_ - 1].steps[still] != 0) return {1, {}};
  return outer_[--rank_];
}

}  // namespace sampan
