// The CPU's factorings, behind cuSOLVER's interface. Vectors get the other sign, which is as right.
#include <cusolverDn.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/linalg/elimination.h"
#include "backend/cpu/linalg/reflections.h"
#include "backend/factorings.h"
#include "columns.h"
#include "sampan/shape.h"

using namespace sampan;
using namespace sampan::simulation;
using lapack::Complex;
using lapack::Matrix;

namespace {

constexpr size_t kOnDevice = 48, kOnHost = 24;

cusolverStatus_t ask_for_room(size_t* on_device, size_t* on_host) {
  *on_device = kOnDevice, *on_host = kOnHost;
  return CUSOLVER_STATUS_SUCCESS;
}

/// The last arguments of each routine.
struct Tail {
  void* device_room;
  size_t on_device;
  void* host_room;
  size_t on_host;
  int* info;

  /// `body.operator()<T>()` tells whether the other arguments are valid.
  cusolverStatus_t run(cudaDataType type, auto body) const {
    if (on_device < kOnDevice || !is_on_device(device_room, on_device) || on_host < kOnHost ||
        host_room == nullptr || !is_on_device(info, sizeof(int)))
      return CUSOLVER_STATUS_INVALID_VALUE;
    const Running running;
    *info = 0;
    return with_wide_type(type, body) ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
  }
};

/// A matrix by rows, or without `rows` a vector, as the CPU's back end takes it.
template <class T>
struct Rows {
  explicit Rows(Shape shape)
      : layout(Layout::dense(std::move(shape))), elements(count(layout.shape)) {}
  explicit Rows(Matrix<T> from) : Rows(Shape{from.rows, from.columns}) {
    from.each([&](T x, int64_t i, int64_t j) { (*this)(i, j) = x; });
  }

  T& operator()(int64_t i, int64_t j) { return elements[i * layout.shape.back() + j]; }
  operator View() {
    return {reinterpret_cast<std::byte*>(elements.data()), dtype_of<T>(), layout.shape,
            layout.strides};
  }

  Layout layout;
  std::vector<T> elements;
};

template <class T>
bool store_values(const Rows<T>& values, void* to) {
  if (!is_on_device(to, values.elements.size() * sizeof(T))) return false;
  std::ranges::copy(values.elements, static_cast<T*>(to));
  return true;
}

template <class T>
cusolverStatus_t multiply_out(int m, int n, int k, void* a, int lda, const void* tau, void* room,
                              int elements, int* info) {
  const Columns<T> q(a, m, n, lda);
  if (!q.is_valid || m < n || n < k || elements < n || !is_on_device(room, elements * sizeof(T)))
    return CUSOLVER_STATUS_INVALID_VALUE;
  const Running running;
  Rows<T> kept(q);
  q.set_identity();
  const auto* taus = static_cast<const T*>(tau);
  lapack::reflect_back<T>(cpu_backend(), q, {kept.elements.data(), m, n}, {taus, taus + k});
  *info = 0;
  return CUSOLVER_STATUS_SUCCESS;
}

template <class T>
bool factor_lower(cublasFillMode_t half, Columns<T> matrix, int* info) {
  if (!matrix.is_valid || half != CUBLAS_FILL_MODE_LOWER) return false;
  lapack::cholesky<T>(matrix);
  *info = 0;
  for (int64_t i = matrix.rows; i-- > 0;) {
    if (!(std::real(matrix(i, i)) > 0))
      *info = static_cast<int>(i + 1), matrix(i, i) = std::nan("");
  }
  return true;
}

template <class T>
cusolverStatus_t factor_each_lower(cublasFillMode_t half, int n, auto** list, int lda, int* info,
                                   int matrices) {
  const Running running;
  ++counts().batched_calls;
  bool is_valid = is_on_device(static_cast<const void*>(list), matrices * sizeof(void*)) &&
                  is_on_device(info, matrices * sizeof(int));
  for (int i = 0; is_valid && i < matrices; ++i)
    is_valid = factor_lower<T>(half, {list[i], n, n, lda}, info + i);
  return is_valid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

}  // namespace

// Parameters go unnamed where they decide nothing here.
using Handle = cusolverDnHandle_t;
using Params = cusolverDnParams_t;
using Type = cudaDataType;
using Mode = cusolverEigMode_t;

cusolverStatus_t cusolverDnCreate(Handle* handle) {
  return *handle = reinterpret_cast<Handle>(handle), CUSOLVER_STATUS_SUCCESS;
}
cusolverStatus_t cusolverDnSetStream(Handle, cudaStream_t) { return CUSOLVER_STATUS_SUCCESS; }
cusolverStatus_t cusolverDnCreateParams(Params*) { return CUSOLVER_STATUS_SUCCESS; }

cusolverStatus_t cusolverDnXgetrf_bufferSize(Handle, Params, int64_t, int64_t, Type, const void*,
                                             int64_t, Type, size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXgetrf(Handle, Params, int64_t m, int64_t n, Type type, void* a,
                                  int64_t lda, int64_t* pivots, Type, void* d, size_t ds, void* h,
                                  size_t hs, int* info) {
  return Tail{d, ds, h, hs, info}.run(type, [&]<class T> {
    const Columns<T> matrix(a, m, n, lda);
    const Columns<int64_t> swaps(pivots, 1, std::min(m, n), 1);
    if (!matrix.is_valid || !swaps.is_valid) return false;
    lapack::lu<T>(cpu_backend(), matrix, swaps);
    swaps.each([](int64_t& row, auto...) { ++row; });
    return true;
  });
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(Handle, Params, cublasFillMode_t, int64_t, Type,
                                             const void*, int64_t, Type, size_t* on_device,
                                             size_t* on_host) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXpotrf(Handle, Params, cublasFillMode_t half, int64_t n, Type type,
                                  void* a, int64_t lda, Type, void* d, size_t ds, void* h,
                                  size_t hs, int* info) {
  return Tail{d, ds, h, hs, info}.run(
      type, [&]<class T> { return factor_lower<T>(half, {a, n, n, lda}, info); });
}
cusolverStatus_t cusolverDnDpotrfBatched(Handle, cublasFillMode_t half, int n, double* a[], int lda,
                                         int* info, int matrices) {
  return factor_each_lower<double>(half, n, a, lda, info, matrices);
}
cusolverStatus_t cusolverDnZpotrfBatched(Handle, cublasFillMode_t half, int n, cuDoubleComplex* a[],
                                         int lda, int* info, int matrices) {
  return factor_each_lower<Complex>(half, n, a, lda, info, matrices);
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(Handle, Params, int64_t, int64_t, Type, const void*,
                                             int64_t, Type, const void*, Type, size_t* on_device,
                                             size_t* on_host) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXgeqrf(Handle, Params, int64_t m, int64_t n, Type type, void* a,
                                  int64_t lda, Type, void* tau, Type, void* d, size_t ds, void* h,
                                  size_t hs, int* info) {
  return Tail{d, ds, h, hs, info}.run(type, [&]<class T> {
    const Columns<T> matrix(a, m, n, lda);
    if (!matrix.is_valid || !is_on_device(tau, std::min(m, n) * sizeof(T))) return false;
    std::ranges::copy(lapack::triangulate<T>(cpu_backend(), matrix), static_cast<T*>(tau));
    return true;
  });
}

cusolverStatus_t cusolverDnDorgqr_bufferSize(Handle, int, int n, int, const double*, int,
                                             const double*, int* elements) {
  return *elements = n, CUSOLVER_STATUS_SUCCESS;
}
cusolverStatus_t cusolverDnDorgqr(Handle, int m, int n, int k, double* a, int lda,
                                  const double* tau, double* room, int elements, int* info) {
  return multiply_out<double>(m, n, k, a, lda, tau, room, elements, info);
}
cusolverStatus_t cusolverDnZungqr_bufferSize(Handle, int, int n, int, const cuDoubleComplex*, int,
                                             const cuDoubleComplex*, int* elements) {
  return *elements = n, CUSOLVER_STATUS_SUCCESS;
}
cusolverStatus_t cusolverDnZungqr(Handle, int m, int n, int k, cuDoubleComplex* a, int lda,
                                  const cuDoubleComplex* tau, cuDoubleComplex* room, int elements,
                                  int* info) {
  return multiply_out<Complex>(m, n, k, a, lda, tau, room, elements, info);
}

cusolverStatus_t cusolverDnXgesvd_bufferSize(Handle, Params, signed char, signed char, int64_t,
                                             int64_t, Type, const void*, int64_t, Type, const void*,
                                             Type, const void*, int64_t, Type, const void*, int64_t,
                                             Type, size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXgesvd(Handle, Params, signed char job, signed char right_job, int64_t m,
                                  int64_t n, Type type, void* a, int64_t lda, Type, void* s, Type,
                                  void* u, int64_t ldu, Type, void* vh, int64_t ldvh, Type, void* d,
                                  size_t ds, void* h, size_t hs, int* info) {
  return Tail{d, ds, h, hs, info}.run(type, [&]<class T> {
    const Columns<T> matrix(a, m, n, lda), left(u, m, job == 'A' ? m : n, ldu),
        right(vh, n, n, ldvh);
    if (!matrix.is_valid || m < n || job != right_job || !std::isfinite(matrix.magnitude()))
      return false;
    Rows<T> copy(matrix), left_rows(Shape{left.columns, m}), right_rows(Shape{n, n});
    Rows<double> values(Shape{n});
    const View results[] = {values, left_rows, right_rows};
    cpu_backend().factor(Factoring::Svd, copy, results);
    if (job == 'N') return store_values(values, s);
    if (!left.is_valid || !right.is_valid) return false;
    left.each([&](T& x, int64_t i, int64_t j) { x = -left_rows(j, i); });
    right.each([&](T& x, int64_t i, int64_t j) { x = -right_rows(i, j); });
    return store_values(values, s);
  });
}

cusolverStatus_t cusolverDnXsyevd_bufferSize(Handle, Params, Mode, cublasFillMode_t, int64_t, Type,
                                             const void*, int64_t, Type, const void*, Type,
                                             size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXsyevd(Handle, Params, Mode mode, cublasFillMode_t half, int64_t n,
                                  Type type, void* a, int64_t lda, Type, void* w, Type, void* d,
                                  size_t ds, void* h, size_t hs, int* info) {
  return Tail{d, ds, h, hs, info}.run(type, [&]<class T> {
    const Columns<T> matrix(a, n, n, lda);
    if (!matrix.is_valid) return false;
    Rows<T> copy(matrix), vectors(Shape{n, n});
    Rows<double> values(Shape{n});
    const View results[] = {values, vectors};
    cpu_backend().factor(
        half == CUBLAS_FILL_MODE_UPPER ? Factoring::EighUpper : Factoring::EighLower, copy,
        results);
    matrix.each([&](T& x, int64_t i, int64_t j) {
      x = mode == CUSOLVER_EIG_MODE_VECTOR ? -vectors(j, i) : std::nan("");
    });
    return store_values(values, w);
  });
}

cusolverStatus_t cusolverDnXsyevBatched_bufferSize(Handle, Params, Mode, cublasFillMode_t, int64_t,
                                                   Type, const void*, int64_t, Type, const void*,
                                                   Type, size_t* on_device, size_t* on_host,
                                                   int64_t) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXsyevBatched(Handle handle, Params params, Mode mode,
                                        cublasFillMode_t half, int64_t n, Type type, void* a,
                                        int64_t lda, Type w_type, void* w, Type, void* d, size_t ds,
                                        void* h, size_t hs, int* info, int64_t matrices) {
  ++counts().batched_calls;
  cusolverStatus_t status = CUSOLVER_STATUS_SUCCESS;
  for (int64_t i = 0; status == CUSOLVER_STATUS_SUCCESS && i < matrices; ++i) {
    double* matrix = static_cast<double*>(a) + i * lda * n * (type == CUDA_R_64F ? 1 : 2);
    status = cusolverDnXsyevd(handle, params, mode, half, n, type, matrix, lda, w_type,
                              static_cast<double*>(w) + i * n, type, d, ds, h, hs, info + i);
  }
  return status;
}

cusolverStatus_t cusolverDnXgeev_bufferSize(Handle, Params, Mode, Mode, int64_t, Type, const void*,
                                            int64_t, Type, const void*, Type, const void*, int64_t,
                                            Type, const void*, int64_t, Type, size_t* on_device,
                                            size_t* on_host) {
  return ask_for_room(on_device, on_host);
}
cusolverStatus_t cusolverDnXgeev(Handle, Params, Mode left_mode, Mode mode, int64_t n, Type type,
                                 void* a, int64_t lda, Type w_type, void* w, Type, void*, int64_t,
                                 Type v_type, void* v, int64_t ldv, Type, void* d, size_t ds,
                                 void* h, size_t hs, int* info) {
  return Tail{d, ds, h, hs, info}.run(type, [&]<class> {
    const Columns<double> matrix(a, n, n, lda), packed(v, n, n, ldv);
    if (!matrix.is_valid || !packed.is_valid || left_mode != CUSOLVER_EIG_MODE_NOVECTOR ||
        type != CUDA_R_64F || w_type != CUDA_C_64F || v_type != type)
      return false;
    Rows<double> copy(matrix);
    Rows<Complex> values(Shape{n}), vectors(Shape{n, n});
    const View results[] = {values, vectors};
    cpu_backend().factor(Factoring::Eig, copy, results);
    packed.each([&](double& x, int64_t i, int64_t j) {
      if (mode == CUSOLVER_EIG_MODE_NOVECTOR) return;
      x = values(0, j).imag() < 0 ? -vectors(j - 1, i).imag() : -vectors(j, i).real();
    });
    return store_values(values, w);
  });
}
