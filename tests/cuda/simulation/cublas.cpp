#include <cublas_v2.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/linalg/elimination.h"
#include "backend/half.h"
#include "columns.h"
#include "floats.h"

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

/// Calls `routine` with the addresses of each matrix, from lists that must be on the GPU.
template <class... T>
cublasStatus_t each_listed(int64_t matrices, auto routine, T* const*... lists) {
  if (!(is_on_device(static_cast<const void*>(lists), matrices * sizeof(void*)) && ...))
    return CUBLAS_STATUS_INVALID_VALUE;
  const Running running;
  ++counts().batched_calls;
  for (int64_t i = 0; i < matrices; ++i) {
    if (const cublasStatus_t status = routine(i, lists[i]...); status != CUBLAS_STATUS_SUCCESS)
      return status;
  }
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t factor_listed(int n, auto* const* list, int lda, int* pivots, int* info,
                             int matrices) {
  if (!is_on_device(pivots, sizeof(int) * n * matrices) ||
      !is_on_device(info, sizeof(int) * matrices))
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto factor = [&](int64_t i, void* a) {
    const Columns<T> matrix(a, n, n, lda);
    if (!matrix.is_valid) return CUBLAS_STATUS_INVALID_VALUE;
    std::vector<int64_t> swaps(n);
    lapack::lu<T>(cpu_backend(), matrix, {swaps.data(), 1, n});
    std::ranges::transform(swaps, pivots + i * n, [](int64_t row) { return row + 1; });
    return info[i] = 0, CUBLAS_STATUS_SUCCESS;
  };
  return each_listed(matrices, factor, list);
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
cublasStatus_t cublasSetMathMode(cublasHandle_t /*handle*/, cublasMath_t /*mode*/) {
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t /*handle*/, cublasOperation_t a_op, cublasOperation_t b_op, int64_t m, int64_t n,
    int64_t k, const void* alpha, const void* a, cudaDataType a_type, int64_t lda, long long a_step,
    const void* b, cudaDataType b_type, int64_t ldb, long long b_step, const void* beta, void* c,
    cudaDataType type, int64_t ldc, long long c_step, int64_t matrices, cublasComputeType_t compute,
    cublasGemmAlgo_t /*algorithm*/) {
  const bool is_half = type == CUDA_R_16F || type == CUDA_R_16BF;
  const bool is_tf32 = type == CUDA_R_32F && compute == CUBLAS_COMPUTE_32F_FAST_TF32;
  const auto fitting = is_half || type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
  if (a_type != type || b_type != type || (compute != fitting && !is_tf32))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  counts().half_products += is_half;
  const auto multiply = [&]<class T, class Sum = T>() {
    const Running running;
    const Sum scale = *static_cast<const Sum*>(alpha), kept = *static_cast<const Sum*>(beta);
    const auto factor = [&](Sum x) {
      if constexpr (std::same_as<T, float>) x = is_tf32 ? as_tf32(x) : x;
      return x;
    };
    for (int64_t i = 0; i < matrices; ++i) {
      const bool is_a_plain = a_op == CUBLAS_OP_N, is_b_plain = b_op == CUBLAS_OP_N;
      const Columns<T> left(static_cast<const T*>(a) + i * a_step, is_a_plain ? m : k,
                            is_a_plain ? k : m, lda);
      const Columns<T> right(static_cast<const T*>(b) + i * b_step, is_b_plain ? k : n,
                             is_b_plain ? n : k, ldb);
      const Columns<T> out(static_cast<T*>(c) + i * c_step, m, n, ldc);
      if (!left.is_valid || !right.is_valid || !out.is_valid) return CUBLAS_STATUS_INVALID_VALUE;
      out.each([&](T& x, int64_t row, int64_t column) {
        Sum total = 0;
        for (int64_t j = 0; j < k; ++j)
          total += factor(Sum(is_a_plain ? left(row, j) : left(j, row))) *
                   factor(Sum(is_b_plain ? right(j, column) : right(column, j)));
        x = T(scale * total + (kept == Sum(0) ? Sum(0) : kept * Sum(x)));
      });
    }
    return CUBLAS_STATUS_SUCCESS;
  };
  if (type == CUDA_R_16F) return multiply.operator()<Float16, float>();
  if (type == CUDA_R_16BF) return multiply.operator()<BFloat16, float>();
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

cublasStatus_t cublasDtrsmBatched_64(cublasHandle_t handle, cublasSideMode_t side,
                                     cublasFillMode_t half, cublasOperation_t operation,
                                     cublasDiagType_t diagonal, int64_t m, int64_t n,
                                     const double* alpha, const double* const a[], int64_t lda,
                                     double* const b[], int64_t ldb, int64_t matrices) {
  const auto solve_one = [&](int64_t, auto* triangle, auto* x) {
    return cublasDtrsm_64(handle, side, half, operation, diagonal, m, n, alpha, triangle, lda, x,
                          ldb);
  };
  return each_listed(matrices, solve_one, a, b);
}

cublasStatus_t cublasZtrsmBatched_64(cublasHandle_t handle, cublasSideMode_t side,
                                     cublasFillMode_t half, cublasOperation_t operation,
                                     cublasDiagType_t diagonal, int64_t m, int64_t n,
                                     const cuDoubleComplex* alpha, const cuDoubleComplex* const a[],
                                     int64_t lda, cuDoubleComplex* const b[], int64_t ldb,
                                     int64_t matrices) {
  const auto solve_one = [&](int64_t, auto* triangle, auto* x) {
    return cublasZtrsm_64(handle, side, half, operation, diagonal, m, n, alpha, triangle, lda, x,
                          ldb);
  };
  return each_listed(matrices, solve_one, a, b);
}

cublasStatus_t cublasDgetrfBatched(cublasHandle_t /*handle*/, int n, double* const a[], int lda,
                                   int* pivots, int* info, int matrices) {
  return factor_listed<double>(n, a, lda, pivots, info, matrices);
}

cublasStatus_t cublasZgetrfBatched(cublasHandle_t /*handle*/, int n, cuDoubleComplex* const a[],
                                   int lda, int* pivots, int* info, int matrices) {
  return factor_listed<lapack::Complex>(n, a, lda, pivots, info, matrices);
}
