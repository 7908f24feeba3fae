#pragma once

#include <optional>

#include "backend/cpu/threads.h"
#include "backend/runs.h"

namespace sampan {

/// Calls `walk` on pieces of `run` that cover it, from several threads if it is long. No two pieces
/// meet in the view `written`. One element has the cost `each`.
template <class Walk>
void each_piece(Runs& run, int written, int64_t each, const Walk& walk) {
  const int64_t cost = run.size() * each;
  const int axis = cost < 2 * kGrain ? -1 : run.axis_to_cut(written);
  const bool is_cut = axis >= 0;
  each_range(is_cut ? run.axis(axis).size : 1, cost, [&](int64_t begin, int64_t end) {
    std::optional<Runs> piece;
    walk(is_cut ? piece.emplace(run.piece(axis, begin, end)) : run);
  });
}

}  // namespace sampan
