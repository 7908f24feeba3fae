#pragma once

#include <cstdint>
#include <utility>

#include "backend/anywhere.h"

namespace sampan {

/// What `Backend::factor` can do to a matrix of m rows and n columns, where k is the smaller of
/// them. Each follows the LAPACK routine that it names, in float64 or complex128. Vectors are
/// stored as rows, and are not computed if they are left off the end of `others`.
enum class Factoring : uint8_t {
  /// getrf. Leaves U above the multipliers of L. Fills int64 `swaps[k]`: step i exchanged the rows
  /// i and swaps[i].
  Lu,
  /// potrf, from and to the lower half. It stops at a pivot that is not positive, and leaves it.
  Cholesky,
  /// geqrf and orgqr. Leaves R in the upper half, and fills `q[k or m, m]`.
  Qr,

  // These iterate, and use the matrix up. It may also be of float32 or complex64, and the results
  // are then only as accurate as that.
  /// gesdd. Fills float64 `values[k]`, falling, then `u[k or m, m]` and `vh[k or n, n]`.
  Svd,
  /// syevd, from the lower half or the upper. Fills float64 `values[n]`, rising, then
  /// `vectors[n, n]`.
  EighLower,
  EighUpper,
  /// geev, of a finite real matrix. Fills complex128 `values[n]`, then `vectors[n, n]`.
  Eig,
};

/// Puts the numbers of `m` rows in the order in which `k` swaps leave them.
ANYWHERE inline void apply_swaps(int64_t* rows, int64_t m, const int64_t* swaps, int64_t k) {
  for (int64_t i = 0; i < m; ++i) rows[i] = i;
  for (int64_t i = 0; i < k; ++i) {
    // A GPU gets here before it has reported a bad pivot.
    if (0 <= swaps[i] && swaps[i] < m) std::swap(rows[i], rows[swaps[i]]);
  }
}

}  // namespace sampan
