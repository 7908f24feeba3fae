// The GPU's kernels against the CPU's, at the sizes where they take another path.
#include "cuda/philox.h"
#include "dice.h"

namespace sampan {
namespace {

template <class Compute, class... T>
testing::AssertionResult places_agree(double tolerance, Compute compute, const T&... inputs) {
  const Tensor on_gpu = compute(inputs...);
  const OnPlace host(CPUPlace());
  return close(on_gpu, compute(inputs.cpu()...), tolerance);
}

TEST(GpuKernels, PacksMeetEveryAlignment) {
  for (const DType dtype : {DType::Float32, DType::Float64}) {
    const Tensor all = reshape(arange(5 * 24, {}, 1, dtype), {5, 24});
    for (int64_t start = 0; start < 5; ++start) {
      for (int64_t length = 1; length < 10; ++length) {
        const Tensor x = narrow(all, 1, start, length);
        const auto maps = [](const Tensor& a) {
          return stack(
              {a + index(a, Values(1, 1)), narrow(a, 1, 0, 1) - a, cast(a < 30, a.dtype()), -a});
        };
        ASSERT_TRUE(places_agree(0, maps, x)) << start << " " << length;
      }
    }
  }
}

TEST(GpuKernels, ReductionsTakeSeveralStages) {
  Dice dice;
  for (const Shape& shape :
       {Shape{1, 70'001}, {300, 1025}, {3, 40'000}, {40'000, 3}, {67, 5, 130}}) {
    const Tensor strided = dice.tensor(shape, DType::Float32);
    for (const Tensor& x : {strided, clone(strided)}) {
      for (const int64_t axis : {0, -1}) {
        const auto folds = [&](const Tensor& a) {
          const Tensor spoiled = where(a == 4, std::nan(""), a);
          return stack({sum(a, axis), max(a, axis), cast(argmin(a, axis), a.dtype()),
                        cast(argmax(spoiled, axis), a.dtype())});
        };
        EXPECT_TRUE(places_agree(0, folds, x)) << axis;
      }
    }
  }
}

TEST(GpuKernels, LongScattersFoldInOrder) {
  Dice dice;
  for (const DType dtype : {DType::Float32, DType::Int32, DType::Complex64}) {
    const Tensor x = dice.tensor({5, 3}, dtype), updates = dice.tensor({700, 3}, dtype);
    const Tensor places = abs(dice.tensor({700, 3}, DType::Int64));
    for (const char* fold : {"assign", "add", "amax"}) {
      if (is_complex(x) && fold[1] == 'm') continue;
      const auto put = [&](const Tensor& a, const Tensor& at, const Tensor& values) {
        return put_along_axis(a, at, values, 0, fold, true, false);
      };
      EXPECT_TRUE(places_agree(0, put, x, places, updates)) << fold;
    }
  }
}

TEST(GpuKernels, SortsAndScansKeepTheirLanesApart) {
  Dice dice;
  for (const DType dtype : {DType::Float32, DType::Float64, DType::Int16}) {
    const Tensor x = dice.tensor({7, 3, 1100}, dtype);
    EXPECT_TRUE(places_agree(0, [](const Tensor& a) { return argsort(a, -1, true, true); }, x));
    EXPECT_TRUE(places_agree(0, [](const Tensor& a) { return cumsum(a, 2) - cumsum(a, 0); }, x));
  }
}

TEST(GpuLinalg, VectorsRebuildTheirMatrices) {
  seed(1);
  const auto adjoint = [](const Tensor& x) { return conj(matrix_transpose(x)); };
  for (const Shape& shape : {Shape{2, 5, 3}, {2, 3, 5}, {4, 4}, {1, 1}}) {
    const Tensor re = randn(shape, DType::Float64);
    for (const Tensor& x : {re, complex(re, randn(shape, DType::Float64))}) {
      for (const bool full : {false, true}) {
        const auto [u, s, vh] = svd(x, full);
        const int64_t k = s.shape(-1);
        EXPECT_TRUE(
            close(matmul(narrow(u, -1, 0, k) * unsqueeze(s, -2), narrow(vh, -2, 0, k)), x, 1e-12));
        EXPECT_TRUE(close(matmul(vh, matmul(adjoint(vh), vh)), vh, 1e-12));
      }
      const Tensor hermitian = matmul(x, adjoint(x));
      for (const char* half : {"L", "U"}) {
        const auto [w, v] = eigh(half[0] == 'L' ? tril(hermitian) : triu(hermitian), half);
        EXPECT_TRUE(close(matmul(v * unsqueeze(w, -2), adjoint(v)), hermitian, 1e-12));
      }
    }
  }
  const Tensor x = randn({3, 6, 6}, DType::Float64);
  const auto [w, v] = eig(x);
  EXPECT_TRUE(close(matmul(astype(x, v.dtype()), v), v * unsqueeze(w, -2), 1e-12));
}

TEST(GpuLinalg, BadMatricesAreMetAsOnTheCpu) {
  EXPECT_THROW(cholesky(to_tensor({{1.0, 2.0}, {2.0, 1.0}})), ValueError);
  const Tensor stacked =
      to_tensor({{{2.0, std::nan("")}, {0.0, 1.0}}, {{HUGE_VAL, 0.0}, {0.0, 1.0}}});
  EXPECT_TRUE(places_agree(0, [](const Tensor& x) { return eigvalsh(x); }, stacked));
}

// The vectors are those that Random123 publishes.
TEST(GpuRandom, TheEngineIsPhilox) {
  nv::Philox zeros(0, 0), ones(UINT64_MAX, UINT64_MAX, UINT64_MAX);
  EXPECT_EQ(zeros.bits(), 0x6627E8D5E169C58DU);
  EXPECT_EQ(zeros.bits(), 0xBC57AC4C9B00DBD8U);
  EXPECT_EQ(ones.bits(), 0x408F276D41C83B0EU);
  EXPECT_EQ(ones.bits(), 0xA20BC7C66D5451FDU);
}

TEST(GpuRandom, DrawsHaveTheirMeansAndVariances) {
  constexpr int64_t n = 40'000;
  seed(1);
  const Tensor weights = to_tensor({0.0, 1.0, 3.0, 0.0}), lanes = tile(weights, {n, 1});
  const std::tuple<Tensor, double, double> cases[] = {
      {uniform({n}, {}, 2, 5), 3.5, 0.75},
      {randn({n}) * 2, 0, 4},
      {randint(3, 9, {n}), 5.5, 35.0 / 12},
      {poisson(full({n}, 3)), 3, 3},
      {poisson(full({n}, 50)), 50, 50},
      {standard_gamma(full({n}, 2.5)), 2.5, 2.5},
      {binomial(full({n}, 100), full({n}, 0.7)), 70, 21},
      {multinomial(weights, n, true), 1.75, 0.1875},
      {multinomial(lanes, 1), 1.75, 0.1875},
      {narrow(multinomial(lanes, 2), 1, 1, 1), 1.25, 0.1875},
  };
  for (const auto& [draws, average, variance] : cases) {
    const Tensor wide = astype(draws, DType::Float64);
    // Each bound is about five standard errors.
    EXPECT_NEAR(item(mean(wide)).real(), average, 5 * std::sqrt(variance / n));
    EXPECT_NEAR(item(var(wide)).real(), variance, 0.05 * variance);
  }
  const Tensor order = randperm(1000);
  EXPECT_TRUE(close(sort(order), arange(1000)));
  EXPECT_FALSE(close(order, arange(1000)));
}

TEST(GpuRandom, ASeedOrAStateRepeatsTheDraws) {
  seed(7);
  const Tensor first = rand({9});
  const Tensors state = get_rng_state();
  const Tensor second = rand({9});
  EXPECT_FALSE(close(first, second));
  set_rng_state({state[0].cpu()});
  EXPECT_TRUE(close(rand({9}), second));
  seed(7);
  EXPECT_TRUE(close(rand({9}), first));
}

}  // namespace
}  // namespace sampan
