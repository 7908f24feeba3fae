#include "cuda/blas.h"
#include "cuda/elements.cuh"

namespace sampan::nv {
namespace {

/// The transposes of a stack of matrices, as cuBLAS takes them.
struct Factor {
  std::byte* data;
  cublasOperation_t operation;
  int64_t leading, between;
};

/// It fails unless rows or columns are dense, and the matrices are evenly spaced beside `out`'s.
std::optional<Factor> as_factor(View x, View out) {
  const Runs stack({out.lane_heads().lane_heads(), x.lane_heads().lane_heads()});
  const int64_t between = stack.steps[1] / size_of(x.dtype);
  if (stack.axes() > 1 || between < 0) return {};
  const int64_t rows = x.shape.end()[-2], columns = x.shape.back();
  // The stride of an axis of size 1 means nothing, but cuBLAS checks it.
  const int64_t down = x.strides.end()[-2], across = x.strides.back();
  if ((columns == 1 || across == 1) && (rows == 1 || down >= columns))
    return Factor{x.data, CUBLAS_OP_N, rows == 1 ? columns : down, between};
  if ((rows == 1 || down == 1) && (columns == 1 || across >= rows))
    return Factor{x.data, CUBLAS_OP_T, columns == 1 ? rows : across, between};
  return {};
}

/// `x` as a factor, by way of a copy in `room` if need be.
Factor factor_of(CudaBackend& gpu, View x, View out, std::optional<Buffer>& room) {
  if (const auto factor = as_factor(x, out)) return *factor;
  Shape shape = layout_of(out).shape;
  std::ranges::copy(x.shape.last(2), shape.end() - 2);
  gpu.copy(room.emplace(gpu, shape, x.dtype), x);
  return *as_factor(*room, out);
}

/// cuBLAS has no integers of 64 bits.
void integer_product(CudaBackend& gpu, View out, View a, View b) {
  const int64_t inner = a.shape.back(), a_step = a.lane_step(),
                b_step = View(transposed(b)).lane_step();
  const Walk<3> walk(
      gpu, {out, sliced(a, a.shape.size() - 1, 0, 1), sliced(b, b.shape.size() - 2, 0, 1)});
  each(gpu, walk.size, [=] DEVICE(int64_t i) {
    const auto at = walk[i];
    uint64_t total = 0;
    for (int64_t k = 0; k < inner; ++k)
      total += element<uint64_t>(at[1] + k * a_step) * element<uint64_t>(at[2] + k * b_step);
    element<uint64_t>(at[0]) = total;
  });
}

void list_addresses(CudaBackend& gpu, std::byte** list, View x) {
  const int64_t matrices = matrices_in(x), step = bytes_of(x) / matrices;
  each(gpu, matrices, [=, first = x.data] DEVICE(int64_t i) { list[i] = first + i * step; });
}

}  // namespace

Addresses::Addresses(CudaBackend& gpu, View x) : list_(gpu, Shape{matrices_in(x)}, DType::Int64) {
  list_addresses(gpu, of<std::byte>(), x);
}

// The transpose of a b is the product of the transposes of b and a.
void CudaBackend::gemm(View out, View a, View b) {
  expect_here({out, a, b});
  const int64_t m = out.shape.end()[-2], n = out.shape.back(), k = a.shape.back();
  if (out.size() == 0 || k == 0) return fill_with_zeros(*this, out);
  if (out.dtype == DType::Int64) return integer_product(*this, out, a, b);

  std::optional<Buffer> a_room, b_room;
  const Factor right = factor_of(*this, a, out, a_room), left = factor_of(*this, b, out, b_room);
  const cudaDataType type = cuda_type(out.dtype);
  const bool is_single = compute_dtype(out.dtype) == DType::Float32;
  const bool is_tf32 = out.dtype == DType::Float32 && gpus->tf32_in_products;
  const cublasComputeType_t compute = is_tf32     ? CUBLAS_COMPUTE_32F_FAST_TF32
                                      : is_single ? CUBLAS_COMPUTE_32F
                                                  : CUBLAS_COMPUTE_64F;
  const float single_one = 1;
  alignas(16) const double wide_one[2] = {1, 0}, zero[2] = {};
  const void* one = is_single ? static_cast<const void*>(&single_one) : wide_one;
  const int64_t matrices = matrices_in(out);
  check(matrices == 1
            ? cublasGemmEx_64(blas(), left.operation, right.operation, n, m, k, one, left.data,
                              type, left.leading, right.data, type, right.leading, zero, out.data,
                              type, n, compute, CUBLAS_GEMM_DEFAULT)
            : cublasGemmStridedBatchedEx_64(
                  blas(), left.operation, right.operation, n, m, k, one, left.data, type,
                  left.leading, left.between, right.data, type, right.leading, right.between, zero,
                  out.data, type, n, m * n, matrices, compute, CUBLAS_GEMM_DEFAULT));
}

// Transposed, the triangle stands to the right of x, and its upper half is the lower one.
void CudaBackend::substitute(View b, View triangle, bool upper) {
  expect_here({b, triangle});
  const int64_t m = b.shape.end()[-2], n = b.shape.back();
  const cublasFillMode_t half = upper ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  const auto solve = [&]<class T>(auto trsm, auto trsm_batched, const T one) {
    const auto call = [&](auto routine, auto from, auto to, auto... count) {
      check(routine(blas(), CUBLAS_SIDE_RIGHT, half, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, m, &one,
                    from, m, to, n, count...));
    };
    if (suits_batch(b)) {
      const Addresses triangles(*this, triangle), sides(*this, b);
      return call(trsm_batched, triangles.of<T>(), sides.of<T>(), matrices_in(b));
    }
    for (int64_t i = 0; i < matrices_in(b); ++i)
      call(trsm, &element<T>(triangle.data) + i * m * m, &element<T>(b.data) + i * m * n);
  };
  b.dtype == DType::Float64 ? solve(cublasDtrsm_64, cublasDtrsmBatched_64, 1.0)
                            : solve(cublasZtrsm_64, cublasZtrsmBatched_64, cuDoubleComplex{1, 0});
}

}  // namespace sampan::nv
