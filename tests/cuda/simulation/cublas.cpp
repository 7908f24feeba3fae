#include <cublas_v2.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/linalg/elimination.h"
#include "columns.h"

using namespace sampan;
using namespace sampan::simulation;

namespace {

/// Solves x a = alpha b, in b.
template <class T>
cublasStatus_t solve(cublasSideMode_t side, cublasFillMode_t half, cublasOperation_t operation,
                     cublasDiagType_t diagonal, const void* alpha, Columns<T> a, Columns<T> b) {
  if (side != CUBLAS_SIDE_RIGHT || operation != CUBLAS_OP_N || diagonal != CUBLAS_DIAG_NON_UNIT)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  if (!a.is_valid || !b.is_valid) return CUBLAS_STATUS_INVALID_VALUE;
  const Running running;
  b.each([&](T& x, auto...) { x *= *static_cast<const T*>(alpha); });
  const lapack::Matrix<T> x = b.transposed(), triangle = a.transposed();
  half == CUBLAS_FILL_MODE_UPPER
      ? lapack::substitute(cpu_backend(), x, triangle)
      : lapack::substitute(cpu_backend(), x.upside_down(), triangle.mirrored().upside_down());
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t /*status*/) {
  return "the simulation refuses this call";
}
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return *handle = reinterpret_cast<cublasHandle_t>(handle), CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasSetStream(cublasHandle_t /*handle*/, cudaStream_t /*stream*/) {
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t /*handle*/, cublasOperation_t a_op, cublasOperation_t b_op, int64_t m, int64_t n,
    int64_t k, const void* alpha, const void* a, cudaDataType a_type, int64_t lda, long long a_step,
    const void* b, cudaDataType b_type, int64_t ldb, long long b_step, const void* beta, void* c,
    cudaDataType type, int64_t ldc, long long c_step, int64_t matrices, cublasComputeType_t compute,
    cublasGemmAlgo_t /*algorithm*/) {
  if (a_type != type || b_type != type || (type == CUDA_R_32F) != (compute == CUBLAS_COMPUTE_32F))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const auto multiply = [&]<class T>() {
    const Running running;
    const T scale = *static_cast<const T*>(alpha), kept = *static_cast<const T*>(beta);
    for (int64_t i = 0; i < matrices; ++i) {
      const bool is_a_plain = a_op == CUBLAS_OP_N, is_b_plain = b_op == CUBLAS_OP_N;
      const Columns<T> left(static_cast<const T*>(a) + i * a_step, is_a_plain ? m : k,
                            is_a_plain ? k : m, lda);
      const Columns<T> right(static_cast<const T*>(b) + i * b_step, is_b_plain ? k : n,
                             is_b_plain ? n : k, ldb);
      const Columns<T> out(static_cast<T*>(c) + i * c_step, m, n, ldc);
      if (!left.is_valid || !right.is_valid || !out.is_valid) return CUBLAS_STATUS_INVALID_VALUE;
      out.each([&](T& x, int64_t row, int64_t column) {
        T total = 0;
        for (int64_t j = 0; j < k; ++j)
          total += (is_a_plain ? left(row, j) : left(j, row)) *
                   (is_b_plain ? right(j, column) : right(column, j));
        x = scale * total + (kept == T(0) ? T(0) : kept * x);
      });
    }
    return CUBLAS_STATUS_SUCCESS;
  };
  return type == CUDA_R_32F ? multiply.operator()<float>() : with_wide_type(type, multiply);
}

cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t a_op,
                               cublasOperation_t b_op, int64_t m, int64_t n, int64_t k,
                               const void* alpha, const void* a, cudaDataType a_type, int64_t lda,
                               const void* b, cudaDataType b_type, int64_t ldb, const void* beta,
                               void* c, cudaDataType type, int64_t ldc, cublasComputeType_t compute,
                               cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx_64(handle, a_op, b_op, m, n, k, alpha, a, a_type, lda, 0, b,
                                       b_type, ldb, 0, beta, c, type, ldc, 0, 1, compute,
                                       algorithm);
}

cublasStatus_t cublasDtrsm_64(cublasHandle_t /*handle*/, cublasSideMode_t side,
                              cublasFillMode_t half, cublasOperation_t operation,
                              cublasDiagType_t diagonal, int64_t m, int64_t n, const double* alpha,
                              const double* a, int64_t lda, double* b, int64_t ldb) {
  return solve<double>(side, half, operation, diagonal, alpha, {a, n, n, lda}, {b, m, n, ldb});
}

cublasStatus_t cublasZtrsm_64(cublasHandle_t /*handle*/, cublasSideMode_t side,
                              cublasFillMode_t half, cublasOperation_t operation,
                              cublasDiagType_t diagonal, int64_t m, int64_t n,
                              const cuDoubleComplex* alpha, const cuDoubleComplex* a, int64_t lda,
                              cuDoubleComplex* b, int64_t ldb) {
  return solve<lapack::Complex>(side, half, operation, diagonal, alpha, {a, n, n, lda},
                                {b, m, n, ldb});
}
