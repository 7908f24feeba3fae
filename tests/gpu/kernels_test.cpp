// The GPU's kernels against the CPU's, at the sizes where they take another path.
#include "agree.h"
#include "dice.h"

namespace sampan {
namespace {

TEST(GpuKernels, PacksMeetEveryAlignment) {
  for (const DType dtype : {DType::Float16, DType::BFloat16, DType::Float32, DType::Float64}) {
    const Tensor all = cast(reshape(arange(5 * 32), {5, 32}), dtype);
    for (const int64_t start : {0, 1, 2, 4, 8}) {
      for (const int64_t length : {1, 2, 3, 4, 5, 7, 8, 9, 16, 19}) {
        const Tensor x = narrow(all, 1, start, length);
        const auto maps = [](const Tensor& a) {
          return stack({a + index(a, Values(1, 1)), narrow(a, 1, 0, 1) - a, cast(a < 30, a.dtype()),
                        -a, a * 1.1, cast(cast(a, DType::Float32) / 3, a.dtype())});
        };
        ASSERT_TRUE(places_agree(0, maps, x)) << start << " " << length;
      }
    }
  }
}

TEST(GpuKernels, SoftmaxKeepsTheDigitsOfRowsFarFromZero) {
  seed(1);
  for (const int64_t length : {3, 8, 50, 1024, 1025, 5000}) {
    const Tensor x = randn({9, length}) + 1e4;
    const auto both = [](const Tensor& a) { return stack({softmax(a), log_softmax(a)}); };
    EXPECT_TRUE(places_agree(1e-5, both, x)) << length;
  }
}

TEST(GpuKernels, ReductionsTakeSeveralStages) {
  Dice dice;
  for (const Shape& shape : {Shape{1, 70'001},
                             {300, 1025},
                             {5000, 24},
                             {1100, 1028},
                             {4100, 1, 259},
                             {3, 40'000},
                             {40'000, 3},
                             {67, 5, 130}}) {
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

TEST(GpuKernels, ScansJoinTheirChunksAtEveryLength) {
  for (const int64_t length : {15, 16, 17, 31, 32, 33, 255, 256, 257, 273, 4097}) {
    const Tensor counts = arange(1, length + 1);
    EXPECT_TRUE(close(cumsum(ones({3, length}, DType::Int64), 1), tile(counts, {3, 1}))) << length;
  }
}

TEST(GpuKernels, RowsScatterAsAWhole) {
  Dice dice;
  const Tensor ids = abs(dice.tensor({900}, DType::Int64));
  for (const int64_t axis : {0, 1, 2}) {
    Shape shape{5, 5, 5};
    const Tensor x = dice.tensor(shape, DType::Float32);
    shape[axis] = ids.size();
    const auto add = [&](const Tensor& a, const Tensor& at, const Tensor& rows) {
      return index_add(a, at, axis, rows);
    };
    EXPECT_TRUE(places_agree(0, add, x, ids, dice.tensor(shape, DType::Float32))) << axis;
  }
  const auto put = [](const Tensor& at, const Tensor& rows) {
    return scatter(zeros({5, 3}), at, rows);
  };
  EXPECT_TRUE(places_agree(0, put, ids, dice.tensor({900, 3}, DType::Float32)));
}

TEST(GpuKernels, TopKGivesTheStartOfAStableSort) {
  Dice dice;
  for (const DType dtype : {DType::Float32, DType::Int32}) {
    Tensor x = dice.tensor({3, 5000}, dtype);
    if (dtype == DType::Float32) x = where(randint(0, 999, x.shape()) == 0, std::nan(""), x);
    for (const int64_t k : {1, 7, 64, 65}) {
      for (const bool largest : {false, true}) {
        const Tensor order = argsort(x.cpu(), -1, largest, true);
        EXPECT_TRUE(close(std::get<1>(topk(x, k, -1, largest)), narrow(order, -1, 0, k))) << k;
      }
    }
  }
}

TEST(GpuKernels, NormsShareLongRowsAmongThreads) {
  seed(1);
  const auto by_layer = [](const Tensors& x) { return layer_norm(x[0], {300}, x[1], x[2]); };
  const auto by_group = [](const Tensors& x) { return group_norm(x[0], 3, 1e-5, x[1], x[2]); };
  const auto draw = [](const Shape& shape) { return randn(shape, DType::Float64); };
  EXPECT_TRUE(
      places_agree(1e-10, differentiated(by_layer), draw({70, 300}), draw({300}), draw({300})));
  EXPECT_TRUE(
      places_agree(1e-10, differentiated(by_group), draw({2, 6, 9, 11}), draw({6}), draw({6})));
  const Tensor far = randn({2, 300}) + 1e6;
  EXPECT_TRUE(close(layer_norm(far, {300}),
                    cast(layer_norm(cast(far.cpu(), DType::Float64), {300}), DType::Float32),
                    1e-5));
}

TEST(GpuKernels, NormsJoinThePartsOfLargeGroups) {
  seed(1);
  const auto draw = [](const Shape& shape) { return randn(shape, DType::Float64); };
  const auto by_group = [](const Tensors& x) { return group_norm(x[0], 1, 1e-5, x[1], x[2]); };
  const auto by_layer = [](const Tensors& x) { return layer_norm(x[0], x[1].shape(), x[1], x[2]); };
  for (const int64_t length : {3, 4500, 4501}) {
    // The images differ in their means, as the parts then do.
    const Tensor x = draw({3, 2, length}) + 100 * draw({3, 2, 1});
    for (const bool training : {false, true}) {
      const auto by_batch = [&](const Tensors& x) {
        const Tensor moments = detach(x[1]);
        return batch_norm(x[0], clone(moments), abs(moments), x[1], x[2], training, 0.9, 1e-5,
                          "NCL");
      };
      EXPECT_TRUE(places_agree(1e-9, differentiated(by_batch), x, draw({2}), draw({2}))) << length;
    }
    EXPECT_TRUE(places_agree(1e-9, differentiated(by_group), x, draw({2}), draw({2}))) << length;
    EXPECT_TRUE(
        places_agree(1e-9, differentiated(by_layer), x, draw({2, length}), draw({2, length})));
  }
}

TEST(GpuKernels, GcdAndLcmAreComputed) {
  const Tensor x = to_tensor({12, -18, 0, 1 << 20}), y = to_tensor({18, 27, 5, 3 << 10});
  EXPECT_TRUE(holds(gcd(x, y), {6, 9, 5, 1 << 10}));
  EXPECT_TRUE(holds(lcm(x, y), {36, 54, 0, 3 << 20}));
}

TEST(GpuKernels, ASeededRunRepeatsExactly) {
  const auto trained = [] {
    seed(3);
    nn::Sequential net{nn::Embedding(20, 8),
                       nn::LayerNorm(Shape{8}),
                       nn::Dropout(0.1),
                       nn::Function([](const Tensor& x) { return unsqueeze(cumsum(x, 1), 1); }),
                       nn::Conv2D(1, 4, 3),
                       nn::BatchNorm(4),
                       nn::MaxPool2D(2),
                       nn::Flatten(),
                       nn::Linear(4 * 19 * 3, 3)};
    Optimizer adam("Adam", net.parameters(), 0.01);
    const Tensor ids = randint(0, 20, {16, 40}), labels = randint(0, 3, {16});
    for (int step = 0; step < 3; ++step) {
      backward(cross_entropy(net(ids), labels));
      adam.step();
      adam.clear_grad();
    }
    return detach(net(ids));
  };
  EXPECT_TRUE(close(trained(), trained(), 0));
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
