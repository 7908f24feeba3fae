#pragma once

#include <array>
#include <initializer_list>

#include "backend/view.h"
#include "sampan/shape.h"

namespace sampan {

/// Walks several views in step, one run of evenly spaced elements at a time. It knows bytes, not
/// dtypes. Axes are visited in the memory order of the first view, to whose shape the others
/// broadcast, and axes that continue each other merge, so dense views make a single run.
///
///     for (Runs run({out, x}); run; run.next()) use(run.at[0], run.at[1], run.length);
class Runs {
 public:
  static constexpr int kMaxViews = 4;
  using Steps = std::array<int64_t, kMaxViews>;
  struct Axis {
    int64_t size;
    Steps steps;
  };

  explicit Runs(std::initializer_list<View> views);

  /// Leaves the axis next to the runs to the caller, if the view `still` stays put along it.
  /// Otherwise the axis returned has size 1.
  Axis take_rows(int still);
  /// The same whatever the views do along it. There must be such an axis.
  Axis take_rows() { return outer_[--rank_]; }

  // These cut up a walk that has not begun. Axes count from the outermost, and the runs are last.
  /// The number of elements.
  int64_t size() const { return size_; }
  int axes() const { return rank_ + 1; }
  Axis axis(int i) const { return i == rank_ ? Axis{length, steps} : outer_[i]; }
  /// The best axis among those along which the view `moving` moves, or -1 if there is none.
  int axis_to_cut(int moving) const;
  /// The walk over a range of one axis.
  Runs piece(int axis, int64_t begin, int64_t end) const;

  /// Makes very short runs trade places with a long axis next to them. The order of the walk
  /// changes.
  void favor_long_runs();

  explicit operator bool() const { return !done_; }

  void next() {
    for (int i = rank_; i-- > 0;) {
      const bool wraps = ++position_[i] == outer_[i].size;
      const int64_t moves = wraps ? 1 - outer_[i].size : 1;
      for (int view = 0; view < kMaxViews; ++view) at[view] += moves * outer_[i].steps[view];
      if (!wraps) return;
      position_[i] = 0;
    }
    done_ = true;
  }

  /// Calls `visit(at)` at every element, for kernels that gain nothing from whole runs.
  template <class Visit>
  void each_element(Visit visit) {
    // Copies, which the compiler need not read again after each write.
    const Steps moves = steps;
    const int64_t n = length;
    for (; *this; next()) {
      // Pointers that were an array would be stepped in a vector, and taken out of it for each use.
      auto [a, b, c, d] = at;
      for (int64_t i = 0; i < n; ++i, a += moves[0], b += moves[1], c += moves[2], d += moves[3])
        visit(std::array{a, b, c, d});
    }
  }

  /// The start of the current run in each view.
  std::array<std::byte*, kMaxViews> at{};
  /// The bytes between neighbours within a run, for each view.
  Steps steps{};
  int64_t length = 1;

 private:
  std::array<Axis, kMaxRank> outer_;
  std::array<int64_t, kMaxRank> position_;
  int64_t size_ = 1;
  int rank_ = 0;
  bool done_ = false;
};

}  // namespace sampan
