#pragma once

#include <library_types.h>

#include "backend/cpu/linalg/matrix.h"
#include "simulation.h"

namespace sampan::simulation {

/// A matrix that lies by columns, as cuBLAS and cuSOLVER take it.
template <class T>
struct Columns : lapack::Matrix<T> {
  Columns(const void* data, int64_t rows, int64_t columns, int64_t leading)
      : lapack::Matrix<T>{static_cast<T*>(const_cast<void*>(data)), rows, columns, 1, leading},
        is_valid(rows > 0 && columns > 0 && leading >= rows &&
                 is_on_device(data, ((columns - 1) * leading + rows) * sizeof(T))) {}

  bool is_valid;
};

/// Calls `body.operator()<T>()` for one of the two types of 64-bit parts.
auto with_wide_type(cudaDataType type, auto body) {
  return type == CUDA_R_64F ? body.template operator()<double>()
                            : body.template operator()<lapack::Complex>();
}

}  // namespace sampan::simulation
