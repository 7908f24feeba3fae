// The matrix product, for the kernels that are built on it.
#pragma once

#include <concepts>

#include "backend/cpu/simd/matrix.h"

namespace sampan {

/// c = a * b, or c += a * b if `adds`. The rows of `c` have no gaps, and no matrix is empty.
template <std::floating_point T>
void multiply(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, bool adds);

/// The cost of this many multiplications, as threads.h counts it.
inline int64_t product_cost(int64_t rows, int64_t depth, int64_t columns) {
  return rows * depth * columns / 8 + (rows + columns) * depth + rows * columns;
}

}  // namespace sampan
