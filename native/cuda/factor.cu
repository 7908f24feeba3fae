// Matrices are factored in a copy that lies by columns: small ones all in one call, and others one
// at a time. Vectors need no copy, since their columns are the rows in which `Factoring` wants
// them.
#include "backend/cpu/cpu.h"
#include "backend/factorings.h"
#include "cuda/blas.h"
#include "cuda/elements.cuh"

namespace sampan::nv {
namespace {

/// The `i`th of the `matrices` equal parts of the dense `x`.
template <class T = std::byte>
T* part(View x, int64_t matrices, int64_t i) {
  return reinterpret_cast<T*>(x.data + bytes_of(x) / matrices * i);
}

/// A stack of m by n matrices as cuSOLVER takes it.
struct Stack {
  /// Its columns are the rows of `by_columns`.
  Stack(CudaBackend& gpu, View by_columns)
      : gpu(gpu),
        matrices(matrices_in(by_columns)),
        m(by_columns.shape.back()),
        n(by_columns.shape.end()[-2]),
        dtype(promote_types(by_columns.dtype, DType::Float64)),
        type(cuda_type(dtype)),
        a(gpu, by_columns, dtype),
        info(gpu, Shape{matrices}, DType::Int32) {
    gpu.copy(a, by_columns);
  }

  template <class T = std::byte>
  T* of(View x, int64_t i) const {
    return part<T>(x, matrices, i);
  }

  /// Runs a routine of the 64-bit API on each matrix. `call(i, routine, tail...)` passes it the
  /// arguments for the matrix `i`, which differ from those of its `sizes` only in the tail. A
  /// batched routine is given the number of matrices, and called for the first.
  template <class Sizes, class Routine, class Call, class... Count>
  void each_matrix(Sizes sizes, Routine routine, Call call, Count... count) const {
    size_t on_gpu = 0, on_host = 0;
    check(call(0, sizes, &on_gpu, &on_host, count...));
    const Buffer gpu_room(gpu, on_gpu);
    std::vector<std::byte> host_room(on_host);
    for (int64_t i = 0; i < (sizeof...(count) > 0 ? 1 : matrices); ++i) {
      check(call(i, routine, gpu_room.data(), on_gpu, host_room.data(), on_host, of<int>(info, i),
                 count...));
    }
  }

  void expect_convergence() const {
    gpu.expect_within(info, 0, 0, [](Scalar /*info*/) {
      fail<RuntimeError>("linalg", "the iteration did not converge");
    });
  }

  CudaBackend& gpu;
  const int64_t matrices, m, n;
  const DType dtype;
  const cudaDataType type;
  const Buffer a, info;
};

/// The default settings.
cusolverDnParams_t settings() {
  static const cusolverDnParams_t made = [] {
    cusolverDnParams_t params = nullptr;
    check(cusolverDnCreateParams(&params));
    return params;
  }();
  return made;
}

void lu_batched(const Stack& s, View swaps) {
  const Addresses matrices(s.gpu, s.a);
  const Buffer pivots(s.gpu, swaps, DType::Int32);
  const auto call = [&](auto routine, auto** list) {
    check(
        routine(s.gpu.blas(), s.n, list, s.n, pivots.data<int>(), s.info.data<int>(), s.matrices));
  };
  s.dtype == DType::Float64 ? call(cublasDgetrfBatched, matrices.of<double>())
                            : call(cublasZgetrfBatched, matrices.of<cuDoubleComplex>());
  s.gpu.copy(swaps, pivots);
}

void lu_each(const Stack& s, View swaps) {
  // Alone among the routines, its sizes take fewer of the arguments.
  const auto sizes = [](auto solver, auto params, auto m, auto n, auto type, auto a, auto lda,
                        auto /*swaps*/, auto... rest) {
    return cusolverDnXgetrf_bufferSize(solver, params, m, n, type, a, lda, rest...);
  };
  s.each_matrix(sizes, cusolverDnXgetrf, [&](int64_t i, auto routine, auto... tail) {
    return routine(s.gpu.solver(), settings(), s.m, s.n, s.type, s.of(s.a, i), s.m,
                   s.of<int64_t>(swaps, i), s.type, tail...);
  });
}

void lu(const Stack& s, View swaps) {
  s.m == s.n&& suits_batch(s.a) ? lu_batched(s, swaps) : lu_each(s, swaps);
  each(s.gpu, swaps.size(),
       [from_one = s.of<int64_t>(swaps, 0)] DEVICE(int64_t i) { --from_one[i]; });
}

void cholesky_batched(const Stack& s) {
  const Addresses matrices(s.gpu, s.a);
  const auto call = [&](auto routine, auto** list) {
    check(routine(s.gpu.solver(), CUBLAS_FILL_MODE_LOWER, s.n, list, s.n, s.info.data<int>(),
                  s.matrices));
  };
  s.dtype == DType::Float64 ? call(cusolverDnDpotrfBatched, matrices.of<double>())
                            : call(cusolverDnZpotrfBatched, matrices.of<cuDoubleComplex>());
}

void cholesky_each(const Stack& s) {
  s.each_matrix(cusolverDnXpotrf_bufferSize, cusolverDnXpotrf,
                [&](int64_t i, auto routine, auto... tail) {
                  return routine(s.gpu.solver(), settings(), CUBLAS_FILL_MODE_LOWER, s.n, s.type,
                                 s.of(s.a, i), s.n, s.type, tail...);
                });
}

/// cuSOLVER does not tell a pivot that is NaN from one that is not positive, nor what it leaves
/// after either. So the CPU factors a stack in which it meets one.
void cholesky(const Stack& s, View a) {
  suits_batch(s.a) ? cholesky_batched(s) : cholesky_each(s);
  const HostBuffer info(s.info);
  s.gpu.copy(info, s.info);
  if (std::ranges::count(std::span(&element<int>(View(info).data), s.matrices), 0) == s.matrices)
    return s.gpu.copy(transposed(a), s.a);
  const HostBuffer on_host(a);
  s.gpu.copy(on_host, a);
  cpu_backend().factor(Factoring::Cholesky, on_host, {});
  s.gpu.copy(a, on_host);
}

void qr(const Stack& s, View q) {
  const int64_t k = std::min(s.m, s.n), axis = q.shape.size() - 2;
  const Buffer tau(s.gpu, Shape{s.matrices, k}, s.dtype);
  s.each_matrix(cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf,
                [&](int64_t i, auto routine, auto... tail) {
                  return routine(s.gpu.solver(), settings(), s.m, s.n, s.type, s.of(s.a, i), s.m,
                                 s.type, s.of(tau, i), s.type, tail...);
                });
  // The reflections become Q in a routine that has no 64-bit form.
  s.gpu.copy(sliced(q, axis, 0, k), sliced(s.a, axis, 0, k));
  narrowed("cuSOLVER", q.size() / s.matrices);
  const int m = s.m, vectors = q.shape[axis];
  const auto multiply_out = [&]<class T>(T /*type*/, auto sizes, auto routine) {
    int elements = 0;
    check(sizes(s.gpu.solver(), m, vectors, k, s.of<T>(q, 0), m, s.of<T>(tau, 0), &elements));
    const Buffer room(s.gpu, elements * sizeof(T));
    for (int64_t i = 0; i < s.matrices; ++i) {
      check(routine(s.gpu.solver(), m, vectors, k, s.of<T>(q, i), m, s.of<T>(tau, i),
                    room.template data<T>(), elements, s.of<int>(s.info, i)));
    }
  };
  s.dtype == DType::Float64
      ? multiply_out(double{}, cusolverDnDorgqr_bufferSize, cusolverDnDorgqr)
      : multiply_out(cuDoubleComplex{}, cusolverDnZungqr_bufferSize, cusolverDnZungqr);
}

/// No iteration is given a matrix that is not finite: it gets zeros, and its results are then NaN.
class FiniteOnly {
 public:
  /// Only the elements that lie from `first` to `last` rows below the diagonal count.
  FiniteOnly(const Stack& s, int64_t first, int64_t last)
      : s_(s), is_bad_(s.gpu, Shape{s.matrices}, DType::Bool) {
    fill_with_zeros(s.gpu, is_bad_);
    find(first, last);
    replace(s.a, 0);
  }

  void find(int64_t first, int64_t last) const {
    const int64_t m = s_.m, n = s_.n, parts = size_of(s_.dtype) / sizeof(double);
    each(s_.gpu, s_.matrices * m * n * parts,
         [=, a = s_.a.data<double>(), is_bad = is_bad_.data<bool>()] DEVICE(int64_t i) {
           const int64_t at = i / parts, below = at % m - at / m % n;
           if (first <= below && below <= last && !std::isfinite(a[i])) is_bad[at / (m * n)] = true;
         });
  }

  /// Fills the parts of `x` that belong to the bad matrices.
  void replace(View x, double value) const {
    const int64_t n = bytes_of(x) / sizeof(double), each_has = n / s_.matrices;
    each(s_.gpu, n,
         [=, data = &element<double>(x.data), is_bad = is_bad_.data<bool>()] DEVICE(int64_t i) {
           if (is_bad[i / each_has]) data[i] = value;
         });
  }

  void finish(std::span<const View> results) const {
    s_.expect_convergence();
    for (const View& result : results) replace(result, std::nan(""));
  }

 private:
  const Stack& s_;
  Buffer is_bad_;
};

/// gesvd takes no matrix that is wider than tall. The factors of its transpose are the same two,
/// transposed, in each other's places.
void svd(CudaBackend& gpu, View a, std::span<const View> results) {
  const bool is_wide = a.shape.end()[-2] < a.shape.back(), has_vectors = results.size() > 1;
  const Stack s(gpu, is_wide ? a : View(transposed(a)));
  const FiniteOnly finite(s, -s.n, s.m);
  const View values = results[0], u = results[has_vectors ? 1 + is_wide : 0];
  const Buffer vh(gpu, Shape{s.matrices, s.n, has_vectors ? s.n : 0}, s.dtype);
  const signed char job = !has_vectors ? 'N' : u.shape.end()[-2] == s.n ? 'S' : 'A';
  s.each_matrix(
      cusolverDnXgesvd_bufferSize, cusolverDnXgesvd, [&](int64_t i, auto routine, auto... tail) {
        return routine(gpu.solver(), settings(), job, job, s.m, s.n, s.type, s.of(s.a, i), s.m,
                       CUDA_R_64F, s.of(values, i), s.type, has_vectors ? s.of(u, i) : nullptr, s.m,
                       s.type, has_vectors ? s.of(vh, i) : nullptr, s.n, s.type, tail...);
      });
  if (has_vectors) gpu.copy(reshaped(results[2 - is_wide], {s.matrices, s.n, s.n}), transposed(vh));
  finite.finish(results);
}

void eigh(const Stack& s, bool upper, std::span<const View> results) {
  const FiniteOnly finite(s, upper ? -s.n : 0, upper ? 0 : s.n);
  const bool has_vectors = results.size() > 1;
  const auto call = [&](int64_t i, auto routine, auto... tail) {
    return routine(s.gpu.solver(), settings(),
                   has_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR,
                   upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, s.n, s.type,
                   s.of(s.a, i), s.n, CUDA_R_64F, s.of(results[0], i), s.type, tail...);
  };
  suits_batch(s.a)
      ? s.each_matrix(cusolverDnXsyevBatched_bufferSize, cusolverDnXsyevBatched, call, s.matrices)
      : s.each_matrix(cusolverDnXsyevd_bufferSize, cusolverDnXsyevd, call);
  if (has_vectors) s.gpu.copy(results[1], s.a);
  finite.finish(results);
}

void eig(const Stack& s, std::span<const View> results) {
  const bool has_vectors = results.size() > 1;
  const int64_t n = s.n;
  const Buffer packed(s.gpu, Shape{s.matrices, n, n}, s.dtype);
  s.each_matrix(
      cusolverDnXgeev_bufferSize, cusolverDnXgeev, [&](int64_t i, auto routine, auto... tail) {
        return routine(s.gpu.solver(), settings(), CUSOLVER_EIG_MODE_NOVECTOR,
                       has_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR, n,
                       s.type, s.of(s.a, i), n, CUDA_C_64F, s.of(results[0], i), s.type, nullptr, 1,
                       s.type, s.of(packed, i), n, s.type, tail...);
      });
  s.expect_convergence();
  if (!has_vectors) return;
  // A conjugate pair shares two real vectors: the real part, and the first one's imaginary part.
  const auto* values = s.of<Complex<double>>(results[0], 0);
  auto* vectors = s.of<Complex<double>>(results[1], 0);
  each(s.gpu, results[1].size(), [=, parts = packed.data<double>()] DEVICE(int64_t i) {
    const double side = values[i / n].imag();
    vectors[i] = side > 0   ? Complex<double>(parts[i], parts[i + n])
                 : side < 0 ? Complex<double>(parts[i - n], -parts[i])
                            : Complex<double>(parts[i]);
  });
}

}  // namespace

void CudaBackend::factor(Factoring how, View a, std::span<const View> others) {
  for (const View& other : others) expect_here({other});
  if (how == Factoring::Svd) return svd(*this, a, others);
  const Stack stack(*this, transposed(a));
  switch (how) {
    case Factoring::Lu:
      lu(stack, others[0]);
      break;
    case Factoring::Cholesky:
      return cholesky(stack, a);
    case Factoring::Qr:
      qr(stack, others[0]);
      break;
    case Factoring::Eig:
      return eig(stack, others);
    default:
      return eigh(stack, how == Factoring::EighUpper, others);
  }
  copy(transposed(a), stack.a);
}

bool CudaBackend::swap_rows(View order, View swaps) {
  expect_here({order, swaps});
  const int64_t m = order.shape.back(), k = swaps.shape.back();
  auto *rows = &element<int64_t>(order.data), *targets = &element<int64_t>(swaps.data);
  each(*this, order.size() / m,
       [=] DEVICE(int64_t i) { apply_swaps(rows + i * m, m, targets + i * k, k); });
  return true;
}

}  // namespace sampan::nv
