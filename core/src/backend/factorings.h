#pragma once

#include <cstdint>

namespace sampan {

/// What `Backend::factor` can do to a matrix of m rows and n columns. Each follows the LAPACK
/// routine that it names. The matrix is of float64, and k is the smaller of m and n.
enum class Factoring : uint8_t {
  /// getrf, also in complex128. Leaves U above the multipliers of L. Fills int64 `swaps[k]`: step i
  /// exchanged rows i and swaps[i].
  Lu,
};

}  // namespace sampan
