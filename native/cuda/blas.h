// What cuBLAS and cuSOLVER share. Both read matrices by columns, so what Sampan lays out by rows is
// to them the transpose.
#pragma once

#include <climits>

#include "cuda/arrays.h"

namespace sampan::nv {

inline cudaDataType cuda_type(DType dtype) {
  if (is_half(dtype)) return dtype == DType::Float16 ? CUDA_R_16F : CUDA_R_16BF;
  return dtype == DType::Float32 ? CUDA_R_32F : dtype == DType::Float64 ? CUDA_R_64F : CUDA_C_64F;
}

/// The number of matrices in a stack.
inline int64_t matrices_in(View x) { return x.lane_heads().lane_heads().size(); }

/// Whether a stack is better served by one batched call than by a call for each matrix. The
/// batched routines are written for small matrices, and count in 32 bits.
inline bool suits_batch(View x, int64_t largest = 256) {
  return 1 < matrices_in(x) && x.size() <= INT_MAX && std::ranges::max(x.shape.last(2)) <= largest;
}

/// The address of each matrix of a dense stack, on the GPU, as the batched routines take them.
class Addresses {
 public:
  Addresses(CudaBackend& gpu, View x);

  template <class T>
  T** of() const {
    return list_.data<T*>();
  }

 private:
  Buffer list_;
};

}  // namespace sampan::nv
