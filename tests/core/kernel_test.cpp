// The tuned kernels against the scalar ones, at sizes around each tile, chunk and block.
#include "dice.h"
#include "scalar_backend.h"

namespace sampan {
namespace {

template <class Compute, class... T>
testing::AssertionResult backends_agree(double tolerance, Compute compute, const T&... inputs) {
  const Tensor tuned = compute(inputs...);
  const OnScalarBackend scalar;
  const auto moved = [](const Tensor& x) {
    return assign_index_(zeros(x.shape(), x.dtype()), {}, x);
  };
  return close(tuned, compute(moved(inputs)...), tolerance);
}

DType any_dtype(Dice& dice) {
  using enum DType;
  return dice.among({Float32, Float32, Float32, Float64, Float16, Int64, Int32, Int8, Complex64});
}

Shape any_shape(Dice& dice) {
  Shape shape = dice.shape(3, {0, 1, 2, 2, 3, 3, 4, 5});
  const auto long_size = dice.among<int64_t>({1, 7, 16, 17, 65, 130, 513, 2051});
  shape.insert(shape.begin() + dice.between(0, std::ssize(shape)), long_size);
  return count(shape) > 10'000 ? Shape{long_size, 3} : shape;
}

TEST(Kernels, MapsAgreeOnAnyLayoutAndBroadcast) {
  Dice dice;
  for (int round = 0; round < 150; ++round) {
    const Shape shape = any_shape(dice);
    const DType dtype = any_dtype(dice);
    const Tensor x = dice.tensor(dice.narrowed(shape), dtype),
                 y = dice.tensor(dice.narrowed(shape), dtype);
    ASSERT_TRUE(backends_agree(
        0, [](const Tensor& a, const Tensor& b) { return where(a == b, -a, a - b); }, x, y))
        << round;
  }
}

TEST(Kernels, VectorMathsAgreesWithTheStandardLibrary) {
  for (const auto& [dtype, tolerance] :
       {std::pair(DType::Float32, 3e-7), {DType::Float64, 6e-16}}) {
    const Tensor x = arange(-80.0, 80.0, 0.173, dtype);
    for (const auto op : {&sampan::exp, &sampan::log, &sampan::sqrt, &sampan::tanh,
                          &sampan::sigmoid, &sampan::erf}) {
      EXPECT_TRUE(backends_agree(tolerance, op, x));
    }
  }
}

TEST(Kernels, ReductionsAgreeOverAnyAxes) {
  Dice dice;
  for (int round = 0; round < 150; ++round) {
    const Tensor x = dice.tensor(any_shape(dice), any_dtype(dice));
    Axes axes = dice.permutation(x.ndim());
    axes.resize(dice.between(1, x.ndim()));
    ASSERT_TRUE(backends_agree(0, [&](const Tensor& a) { return sum(a, axes); }, x)) << round;
    if (x.size() == 0 || is_complex(x)) continue;
    ASSERT_TRUE(backends_agree(
        0, [&](const Tensor& a) { return max(a, axes) - min(a, axes); }, x))
        << round;
  }
}

TEST(Kernels, MaxFindsANaNAtAnyPosition) {
  for (int64_t at = 0; at < 40; ++at) {
    const Tensor x = assign_index_(zeros({40, 9}), {at, at % 9}, std::nan(""));
    EXPECT_TRUE(std::isnan(x.max().item().real()));
    EXPECT_TRUE(std::isnan(x.min(0).item({at % 9}).real()));
  }
}

TEST(Kernels, SumsStayExactFarPastTheFloat32Mantissa) {
  constexpr int64_t n = 1 << 25;
  EXPECT_TRUE(holds(ones({n}).sum(), {n}));
  EXPECT_TRUE(holds(ones({n, 2}, DType::Float32).sum(0), {n, n}));
}

TEST(Kernels, GemmAgreesOnAnyLayoutAndBatch) {
  Dice dice;
  for (int round = 0; round < 80; ++round) {
    const auto size = [&] { return dice.among<int64_t>({0, 1, 2, 3, 4, 5, 7, 8, 9, 13, 17}); };
    const Shape batch = dice.shape(2, {1, 2, 3});
    Shape left = dice.narrowed(batch), right = dice.narrowed(batch);
    const int64_t inner = size();
    left.insert(left.end(), {size(), inner});
    right.insert(right.end(), {inner, size()});
    const DType dtype = any_dtype(dice);
    const Tensor a = dice.tensor(left, dtype), b = dice.tensor(right, dtype);
    ASSERT_TRUE(backends_agree(0, mm, a, b)) << round;
  }
}

TEST(Kernels, GemmAgreesAcrossItsBlocks) {
  Dice dice;
  for (const auto& [m, k, n] : {std::tuple(261, 3, 9), {5, 517, 9}, {5, 3, 2053}, {130, 258, 3}}) {
    const Tensor a = dice.tensor({m, k}, DType::Float32), b = dice.tensor({k, n}, DType::Float32);
    EXPECT_TRUE(backends_agree(0, mm, a, b));
  }
}

}  // namespace
}  // namespace sampan
