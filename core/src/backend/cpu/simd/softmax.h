#pragma once

#include <cstddef>

namespace sampan {

/// `y` may be `x`, unless it takes the `logarithm`.
template <class T>
void softmax_row(T* y, const T* x, size_t n, bool logarithm);

}  // namespace sampan
