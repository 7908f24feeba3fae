// Turns the status of each of NVIDIA's libraries into an exception.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>
#include <cusolverDn.h>

#include <utility>

#include "check.h"

namespace sampan::nv {

template <class... Words>
[[noreturn]] void refuse(bool is_full, std::string_view library, const Words&... words) {
  cudaGetLastError();  // Or the next launch would be blamed.
  if (is_full) fail<MemoryError>(library, "the GPU is out of memory");
  fail<RuntimeError>(library, words...);
}

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  refuse(status == cudaErrorMemoryAllocation, "CUDA", cudaGetErrorString(status));
}

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  refuse(status == CUBLAS_STATUS_ALLOC_FAILED, "cuBLAS", cublasGetStatusString(status));
}

inline void check(cudnnStatus_t status) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  refuse(status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, "cuDNN",
         cudnnGetErrorString(status));
}

inline void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  refuse(status == CUSOLVER_STATUS_ALLOC_FAILED, "cuSOLVER", "status ", static_cast<int>(status));
}

/// `check`, except that it gives false where cuDNN declines a case.
inline bool is_supported(cudnnStatus_t status) {
  if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED) return false;
  check(status);
  return true;
}

/// A size for a call that counts in 32 bits.
inline int narrowed(std::string_view library, int64_t size) {
  require(std::in_range<int>(size), library, "the size ", size, " is beyond its limit of 2^31 - 1");
  return static_cast<int>(size);
}

}  // namespace sampan::nv
