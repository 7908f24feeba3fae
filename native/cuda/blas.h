// What cuBLAS and cuSOLVER share. Both read matrices by columns, so what Sampan lays out by rows is
// to them the transpose.
#pragma once

#include "cuda/arrays.h"

namespace sampan::nv {

inline cudaDataType cuda_type(DType dtype) {
  return dtype == DType::Float32 ? CUDA_R_32F : dtype == DType::Float64 ? CUDA_R_64F : CUDA_C_64F;
}

/// The number of matrices in a stack.
inline int64_t matrices_in(View x) { return x.lane_heads().lane_heads().size(); }

}  // namespace sampan::nv
