#pragma once

#include "backend/backend.h"

namespace sampan {

/// Calls `body.operator()<T>(f)` with the functor in `fold` and the type that computes `dtype`.
/// Ops refuse the pairs that do not exist before they reach a kernel.
template <class Body>
void with_fold(const fn::Fold& fold, DType dtype, Body&& body) {
  std::visit(
      [&]<class F>(F f) {
        with_compute_type(dtype, [&]<class T> {
          if constexpr (std::invocable<F, T, T>) body.template operator()<T>(f);
        });
      },
      fold);
}

}  // namespace sampan
