// Matrix products for the factorings that go by blocks.
#pragma once

#include <array>

#include "backend/backend.h"
#include "backend/cpu/linalg/matrix.h"
#include "backend/cpu/memory.h"

namespace sampan::lapack {

/// Real matrices are taken in blocks of this many rows or columns, so that most work is in
/// products.
template <class T>
inline constexpr int64_t kBlock = std::same_as<T, double> ? 32 : INT32_MAX;

/// c = a * b, for a dense `c`.
template <class T>
void set_product(Backend& backend, Matrix<T> c, Matrix<T> a, Matrix<T> b) {
  const auto view = [](const Matrix<T>& x, std::array<int64_t, 4>& numbers) {
    numbers = {x.rows, x.columns, x.row_step, x.column_step};
    return View{reinterpret_cast<std::byte*>(x.data),
                dtype_of<T>(),
                {numbers.data(), 2},
                {numbers.data() + 2, 2}};
  };
  std::array<int64_t, 4> numbers[3];
  backend.gemm(view(c, numbers[0]), view(a, numbers[1]), view(b, numbers[2]));
}

/// c -= a * b
template <class T>
void subtract_product(Backend& backend, Matrix<T> c, Matrix<T> a, Matrix<T> b) {
  if (c.rows == 0 || a.columns == 0) return;
  if (c.column_step != 1 && c.row_step == 1)
    return subtract_product(backend, c.transposed(), b.transposed(), a.transposed());
  const sampan::Scratch<T> room(c.rows * c.columns);
  const Matrix<T> product{room.data(), c.rows, c.columns};
  set_product(backend, product, a, b);
  for (int64_t i = 0; i < c.rows; ++i) add_scaled<T>(c.row(i), -1, product.row(i));
}

}  // namespace sampan::lapack
