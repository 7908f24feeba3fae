#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <vector>

namespace sampan::lapack {

using Complex = std::complex<double>;

inline double conjugate(double x) { return x; }
inline Complex conjugate(Complex x) { return std::conj(x); }

/// A window on a matrix. Transposing or reversing one is free, so an algorithm that is written for
/// the left, the lower half or one direction also serves the other.
template <class T>
struct Matrix {
  T* data = nullptr;
  int64_t rows = 0, columns = 0, row_step = columns, column_step = 1;

  T& operator()(int64_t i, int64_t j) const { return data[i * row_step + j * column_step]; }
  /// An element of the first row.
  T& operator[](int64_t j) const { return data[j * column_step]; }

  Matrix block(int64_t i, int64_t j, int64_t height, int64_t width) const {
    if (height <= 0 || width <= 0) return {};
    return {&(*this)(i, j), height, width, row_step, column_step};
  }
  /// All that is neither above row `i` nor left of column `j`.
  Matrix from(int64_t i, int64_t j) const { return block(i, j, rows - i, columns - j); }
  Matrix row(int64_t i) const { return block(i, 0, 1, columns); }
  Matrix column(int64_t j) const { return transposed().row(j); }
  Matrix transposed() const { return {data, columns, rows, column_step, row_step}; }
  /// With its columns in the opposite order.
  Matrix mirrored() const {
    return columns == 0 ? *this
                        : Matrix{&(*this)[columns - 1], rows, columns, row_step, -column_step};
  }
  Matrix upside_down() const { return transposed().mirrored().transposed(); }

  /// Calls `visit(element, i, j)`.
  void each(auto visit) const {
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < columns; ++j) visit((*this)(i, j), i, j);
    }
  }
  void set_identity() const {
    each([](T& x, int64_t i, int64_t j) { x = i == j ? 1 : 0; });
  }
  /// The largest magnitude, or NaN if there is one.
  double magnitude() const {
    double largest = 0;
    each([&](T x, auto...) {
      if (const double size = std::abs(x); size > largest || std::isnan(size)) largest = size;
    });
    return largest;
  }
};

/// A matrix that owns its elements, which start as zeros.
template <class T>
class Scratch : public Matrix<T> {
 public:
  Scratch(int64_t height, int64_t width)
      : Matrix<T>{nullptr, height, width}, elements_(static_cast<size_t>(height * width)) {
    this->data = elements_.data();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

 private:
  std::vector<T> elements_;
};

/// y += factor * x, for two rows.
template <class T>
void add_scaled(Matrix<T> y, T factor, Matrix<T> x) {
  if (x.column_step == 1 && y.column_step == 1) {  // Written apart, so that it is vectorised.
    for (int64_t j = 0; j < y.columns; ++j) y.data[j] += factor * x.data[j];
  } else {
    for (int64_t j = 0; j < y.columns; ++j) y[j] += factor * x[j];
  }
}

/// The sum of conj(x) * y, for two rows. Dense ones keep many sums, so that they are vectorised.
template <class T>
T inner_product(Matrix<T> x, Matrix<T> y) {
  constexpr int kSums = 16;
  T total = 0;
  int64_t j = 0;
  if (std::same_as<T, double> && x.column_step == 1 && y.column_step == 1 && x.columns >= kSums) {
    T sums[kSums] = {};
    for (; j + kSums <= x.columns; j += kSums) {
      for (int k = 0; k < kSums; ++k) sums[k] += x.data[j + k] * y.data[j + k];
    }
    for (int k = 0; k < 4; ++k) total += (sums[k] + sums[k + 8]) + (sums[k + 4] + sums[k + 12]);
  }
  for (; j < x.columns; ++j) total += conjugate(x[j]) * y[j];
  return total;
}

/// Divides the finite `a` by a power of two, which it gives, so that no square overflows.
template <class T>
double scale_down(Matrix<T> a) {
  const double size = a.magnitude(), scale = size == 0 ? 1 : std::ldexp(1.0, std::ilogb(size));
  a.each([&](T& x, auto...) { x /= scale; });
  return scale;
}

template <class T>
void swap_rows(Matrix<T> a, int64_t i, int64_t k) {
  for (int64_t j = 0; j < a.columns; ++j) std::swap(a(i, j), a(k, j));
}

}  // namespace sampan::lapack
