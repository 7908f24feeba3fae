#include "backend/cpu/cpu.h"
#include "backend/cpu/linalg/elimination.h"
#include "backend/cpu/linalg/spectra.h"
#include "backend/factorings.h"
#include "check.h"

namespace sampan {
namespace {

using lapack::Complex;
using lapack::Matrix;

/// One item of each of several stacks of matrices or rows.
struct Item {
  std::span<const View> stacks;
  size_t batch_rank;
  int64_t position;

  /// Its part of a stack, which is empty if that stack was left off.
  template <class T>
  Matrix<T> of(size_t stack) const {
    if (stack >= stacks.size()) return {};
    const auto shape = stacks[stack].shape.subspan(batch_rank);
    const int64_t rows = shape.size() == 2 ? shape[0] : 1, columns = shape.back();
    return {reinterpret_cast<T*>(stacks[stack].data) + position * rows * columns, rows, columns};
  }
};

/// Calls `work.operator()<T>(item)` for each matrix in the first stack.
void each_item(std::span<const View> stacks, auto work) {
  const auto batch = stacks[0].shape.first(stacks[0].shape.size() - 2);
  const int64_t items = count(Shape(batch.begin(), batch.end()));
  for (Item item{stacks, batch.size(), 0}; item.position < items; ++item.position) {
    stacks[0].dtype == DType::Float64 ? work.template operator()<double>(item)
                                      : work.template operator()<Complex>(item);
  }
}

/// Runs `iterate` on a matrix that is scaled to about 1. One that is not finite gives NaNs at once.
template <class T>
bool rescaled(const Item& item, auto iterate) {
  const Matrix<T> a = item.of<T>(0), u = item.of<T>(2), v = item.of<T>(3);
  const Matrix<double> values = item.of<double>(1);
  if (!std::isfinite(a.magnitude())) {
    const auto spoil = [](auto& x, auto...) { x = std::nan(""); };
    values.each(spoil);
    u.each(spoil);
    v.each(spoil);
    return true;
  }
  const double scale = lapack::scale_down(a);
  u.set_identity();
  v.set_identity();
  const bool converged = iterate(values, u.transposed(), v.transposed());
  values.each([&](double& x, auto...) { x *= scale; });
  return converged;
}

/// Makes `a` Hermitian, from its lower half.
template <class T>
void complete(Matrix<T> a) {
  a.each([&](T& x, int64_t i, int64_t j) {
    if (i <= j) x = i == j ? std::real(x) : lapack::conjugate(a(j, i));
  });
}

template <class T>
bool factor_one(Backend& backend, Factoring how, const Item& item, double roundoff) {
  const Matrix<T> a = item.of<T>(0);
  switch (how) {
    case Factoring::Lu:
      lapack::lu(backend, a, item.of<int64_t>(1));
      return true;
    case Factoring::Cholesky:
      lapack::cholesky(a);
      return true;
    case Factoring::Qr:
      item.of<T>(1).set_identity();
      lapack::reflect_back(backend, item.of<T>(1).transposed(), a, lapack::triangulate(backend, a));
      return true;
    case Factoring::Svd:
      return rescaled<T>(
          item, [&](auto... results) { return lapack::svd(backend, a, results..., roundoff); });
    case Factoring::EighLower:
    case Factoring::EighUpper:
      complete(how == Factoring::EighUpper ? a.transposed() : a);
      return rescaled<T>(item, [&](auto values, auto vectors, auto /*unused*/) {
        return lapack::eigh(backend, a, values, vectors, how == Factoring::EighUpper, roundoff);
      });
    default:
      return lapack::eig(item.of<double>(0), item.of<Complex>(1), item.of<Complex>(2), roundoff);
  }
}

}  // namespace

void CpuBackend::factor(Factoring how, View a, std::span<const View> others) {
  std::vector<View> stacks{a};
  std::vector<double> widened;
  const bool is_single = real_dtype(a.dtype) == DType::Float32;
  if (is_single) {
    const DType dtype = promote_types(a.dtype, DType::Float64);
    widened.resize(count(Shape(a.shape.begin(), a.shape.end())) * size_of(dtype) / sizeof(double));
    stacks[0] = {reinterpret_cast<std::byte*>(widened.data()), dtype, a.shape, a.strides};
    copy(stacks[0], a);
  }
  stacks.insert(stacks.end(), others.begin(), others.end());
  each_item(stacks, [&]<class T>(const Item& item) {
    require<RuntimeError>(factor_one<T>(*this, how, item, is_single ? 0x1p-24 : 0x1p-53), "linalg",
                          "the iteration did not converge for matrix ", item.position);
  });
}

void CpuBackend::substitute(View b, View triangle, bool upper) {
  const View stacks[] = {b, triangle};
  each_item(stacks, [&]<class T>(const Item& item) {
    const auto x = item.of<T>(0), a = item.of<T>(1);
    lapack::substitute(*this, upper ? x.upside_down() : x, upper ? a.mirrored().upside_down() : a);
  });
}

bool CpuBackend::swap_rows(View order, View swaps) {
  const int64_t m = order.shape.back(), k = swaps.shape.back();
  for (int64_t item = 0; item * m < order.size(); ++item) {
    apply_swaps(reinterpret_cast<int64_t*>(order.data) + item * m, m,
                reinterpret_cast<int64_t*>(swaps.data) + item * k, k);
  }
  return true;
}

}  // namespace sampan
