#include "expect.h"

namespace sampan {
namespace {

bool near(double got, double want, double tolerance) {
  if (std::isnan(want)) return std::isnan(got);
  return got == want ||
         (std::isfinite(want) && std::abs(got - want) <= tolerance * (1 + std::abs(want)));
}

}  // namespace

testing::AssertionResult close(const Tensor& got, const Tensor& want, double tolerance) {
  if (!got.defined()) return testing::AssertionFailure() << "got no tensor";
  bool same = got.dtype() == want.dtype() && got.shape() == want.shape();
  if (same && !is_inexact(got.dtype())) {
    same = got.to_vector<int64_t>() == want.to_vector<int64_t>();
  } else if (same) {
    const auto a = got.to_vector<std::complex<double>>(),
               b = want.to_vector<std::complex<double>>();
    for (size_t i = 0; same && i < a.size(); ++i) {
      same = near(a[i].real(), b[i].real(), tolerance) && near(a[i].imag(), b[i].imag(), tolerance);
    }
  }
  if (same) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\ngot  " << to_string(got) << "\nwant " << to_string(want);
}

testing::AssertionResult holds(const Tensor& got, const std::vector<double>& want) {
  if (!got.defined()) return testing::AssertionFailure() << "got no tensor";
  return close(Tensor::from(got.to_vector<double>()), Tensor::from(want));
}

}  // namespace sampan
