// Each op in float16, bfloat16 and float32 against its own float64 result, on the same rounded
// inputs.
#include <algorithm>
#include <cmath>
#include <set>

#include "op_checks.h"

namespace sampan {
namespace {

/// The ops that are about the dtype itself, or that refuse 16 bits.
const std::set<std::string_view> kDependOnTheDType{"as_complex", "nextafter", "random_"};
/// The signs of eigenvectors are arbitrary, and as in LAPACK differ between float32 and float64.
const std::set<std::string_view> kDependOnThePrecision{"eig", "eigh"};

Tensors tensors_in(const Value& value) {
  Tensors found;
  changed(value, [&](const Tensor& x) { return found.push_back(x), x; });
  return found;
}

struct Outcome {
  Tensors values, grads;
};

/// The case with its float64 tensors times `scale`, rounded to `half`, and given as `dtype`.
Outcome outcome_of(const RecordedCase& c, double scale, DType half, DType dtype) {
  Tensors inputs, outputs, weights;
  Outcome outcome;
  outcome.values = tensors_in(run(c, [&](const Tensor& x) {
    if (x.dtype() != DType::Float64) return clone(x);
    return clone(inputs.emplace_back(to_tensor(cast(x * scale, half), dtype, false)));
  }));
  for (const Tensor& y : outcome.values) {
    if (y.stop_gradient() || !is_floating_point(y)) continue;
    outputs.push_back(y);
    weights.push_back(cast(reshape(arange(y.size()) % 5 - 1, y.shape()), y.dtype()));
  }
  if (c.differences || !c.grads.empty())
    outcome.grads = grad(outputs, inputs, weights, {}, false, true, true);
  return outcome;
}

/// Within one rounding to `half`, beyond the error of float32: `noise` on the largest element, and
/// one rounding of a term of the size `term`.
void expect_rounded(const Tensor& got, const Tensor& want, DType half, double noise, double term) {
  ASSERT_EQ(got.defined(), want.defined());
  if (!want.defined()) return;
  ASSERT_EQ(got.shape(), want.shape());
  const auto a = got.to_vector<std::complex<double>>(), b = want.to_vector<std::complex<double>>();
  const bool is_float16 = half == DType::Float16;
  const double rounding = is_float16 ? 0x1p-10 : half == DType::BFloat16 ? 0x1p-7 : 0x1p-23;
  double largest = 1;
  for (const auto z : b) largest = std::isfinite(abs(z)) ? std::max(largest, abs(z)) : largest;
  for (size_t i = 0; i < a.size(); ++i) {
    if (!(abs(b[i]) < (is_float16 ? 65000 : 1e38))) continue;
    ASSERT_LE(abs(a[i] - b[i]), abs(b[i]) * rounding + largest * noise + term * 0x1p-23)
        << "got " << to_string(got) << "\nwant " << to_string(want);
  }
}

bool draws(const RecordedCase& c) {
  seed(1);
  const Tensor before = get_rng_state()[0];
  run(c, clone);
  return !equal_all(get_rng_state()[0], before).item().integer();
}

void expect_close_to_float64(DType half, double scale) {
  int compared = 0;
  for_each_case([&](const RecordedCase& c) {
    const Tensors given = tensors_in(c.arguments);
    const auto has = [&](DType dtype) { return std::ranges::count(given, dtype, &Tensor::dtype); };
    if (!has(DType::Float64) || has(DType::Float32) || has(DType::Complex128) ||
        kDependOnTheDType.contains(c.op->name))
      return;
    Outcome want;
    try {
      // float64 draws other random numbers.
      const bool differs = draws(c) || kDependOnThePrecision.contains(c.op->name);
      want = outcome_of(c, scale, half, differs ? DType::Float32 : DType::Float64);
    } catch (const Error&) {
      if (scale == 1) throw;
      return;  // The scaled input is outside the op's domain.
    }
    const Outcome got = outcome_of(c, scale, half, half);
    ASSERT_EQ(got.values.size(), want.values.size());
    const double noise = 2e-6 * std::max(scale, 1.0) * c.conditioning;
    for (size_t i = 0; i < got.values.size(); ++i)
      expect_rounded(got.values[i], want.values[i], half, noise, scale);
    const auto overflows = [&](const Tensor& y) { return any(isinf(y)).item().integer() != 0; };
    if (scale > 1 && std::ranges::any_of(got.values, overflows)) return;
    SCOPED_TRACE("gradient");
    for (size_t i = 0; i < got.grads.size(); ++i) {
      expect_rounded(got.grads[i], want.grads[i], half, 10 * noise, 1 / scale);
      if (got.grads[i].defined()) {
        EXPECT_EQ(got.grads[i].dtype(), half);
      }
    }
    ++compared;
  });
  EXPECT_GT(compared, 0);
}

TEST(Half, Float16IsRoundedOnce) { expect_close_to_float64(DType::Float16, 1); }

TEST(Half, BFloat16IsRoundedOnce) { expect_close_to_float64(DType::BFloat16, 1); }

/// Most records are in float64, for which a GPU has other kernels.
TEST(Half, Float32LosesOnlyItsLastDigits) { expect_close_to_float64(DType::Float32, 1); }

/// The squares of these inputs are beyond float16.
TEST(Half, Float16DoesNotOverflowOnTheWay) { expect_close_to_float64(DType::Float16, 128); }

/// The squares of these inputs are below float16.
TEST(Half, Float16DoesNotUnderflowOnTheWay) { expect_close_to_float64(DType::Float16, 0x1p-12); }

}  // namespace
}  // namespace sampan
