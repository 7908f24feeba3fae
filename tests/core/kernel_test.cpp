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

TEST(Kernels, VectorFormsOfRarerFunctionsAgreeWithTheScalarOnes) {
  const std::vector<double> edges{0.0, -0.0, 1, -1, 3, 1e-30, 1e30, HUGE_VAL, -HUGE_VAL, NAN};
  const Tensor x = concat({arange(-30.0, 30.0, 0.173), cast(Tensor::from(edges), DType::Float32)});
  const auto exact = [](const Tensor& a) {
    const Tensor b = unsqueeze(a, 1), all = stack({a % b, floor_divide(a, b), nextafter(a, b)});
    // The reciprocals tell the signs of zeros.
    return where(all == 0, 1 / all, where(abs(all) < 1e7, all, 0));
  };
  EXPECT_TRUE(backends_agree(0, exact, x));
  const auto smooth = [](const Tensor& a) {
    return stack({erfinv(a / 30), elu(a), softplus(a), log_sigmoid(a)});
  };
  EXPECT_TRUE(backends_agree(3e-7, smooth, x));
}

TEST(Kernels, LongDotsScansAndTransposesAgree) {
  Dice dice;
  for (const Shape& shape : {Shape{1, 70'001}, {37, 1029}, {2000, 5}, {3, 41, 50}}) {
    const auto all = [](const Tensor& a) {
      const Tensor dense = clone(a);
      return concat({flatten(vecdot(dense, dense + 1)), flatten(cumsum(dense, -1)),
                     flatten(cumsum(a, 0)), flatten(min(dense, -1)), flatten(max(a, 0)),
                     flatten(clone(matrix_transpose(dense)))});
    };
    EXPECT_TRUE(backends_agree(0, all, dice.tensor(shape, DType::Float32)));
  }
}

TEST(Kernels, DistancesAgreeAcrossTheirBlocks) {
  Dice dice;
  for (const Shape& shape : {Shape{2, 1}, {33, 3}, {150, 70}}) {
    const auto distances = [](const Tensor& a) { return pdist(a); };
    EXPECT_TRUE(backends_agree(2e-7, distances, dice.tensor(shape, DType::Float32)));
  }
}

TEST(Kernels, LongRealTransformsAgreeWithProducts) {
  Dice dice;
  for (const int64_t n : {128, 130, 400}) {
    for (const int64_t given : {37, 131, 500}) {
      const Tensor x = dice.tensor({9, given}, DType::Float64),
                   z = dice.tensor({9, given}, DType::Complex128);
      const auto of_reals = [&](const Tensor& a) { return stack({rfft(a, n), ihfft(a, n)}); };
      const auto to_reals = [&](const Tensor& a) { return stack({hfft(a, n), irfft(a, n)}); };
      EXPECT_TRUE(backends_agree(1e-11, of_reals, x)) << n << " " << given;
      EXPECT_TRUE(backends_agree(1e-11, to_reals, z * std::complex<double>(1, 2)))
          << n << " " << given;
    }
  }
}

TEST(Kernels, AFloat16WeightMayBeLargeOrNotFinite) {
  for (const double odd : {2.0, -60000.0, HUGE_VAL, -HUGE_VAL, std::nan("")}) {
    for (const int64_t column : {0, 33, 63}) {
      const Tensor weight = ones({12, 64}, DType::Float16), want = full({1, 64}, 12);
      assign_index_(weight, Values{column % 12, column}, odd);
      assign_index_(want, Values{0, column}, odd + 11);
      EXPECT_TRUE(close(matmul(ones({1, 12}), weight), want)) << odd << " " << column;
    }
  }
}

TEST(Kernels, NegationChangesTheSignOfZero) {
  for (const DType dtype : {DType::Float32, DType::Float64}) {
    const Tensor negative = -zeros({67}, dtype);
    EXPECT_TRUE(holds(all(logical_and(signbit(negative), !signbit(-negative))), {1}));
  }
}

TEST(Kernels, ExpIsWithinOneUnitInTheLastPlaceUpToItsLimits) {
  const Tensor x = concat({arange(-87.33, 88.72, 0.0037, DType::Float32), to_tensor({88.72283})});
  const std::vector<float> inputs = x.to_vector<float>(), got = exp(x).to_vector<float>();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double want = std::exp(double{inputs[i]});
    ASSERT_LE(std::abs(got[i] - want), std::ldexp(1.0, std::ilogb(want) - 23)) << inputs[i];
  }
  EXPECT_TRUE(holds(exp(to_tensor({0.0, 88.72284, 1e30, HUGE_VAL, -104.0, -1e30, -HUGE_VAL})),
                    {1, HUGE_VAL, HUGE_VAL, HUGE_VAL, 0, 0, 0}));
  EXPECT_TRUE(std::isnan(exp(to_tensor(std::nan(""))).item().real()));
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

TEST(Kernels, GemmAgreesOnEachOfItsPaths) {
  Dice dice;
  // Whole and ragged tiles, dots, packed strips, long rows read once, and turned products.
  for (const auto& [m, k, n] : {std::tuple(13, 9, 64),
                                {12, 5, 131},
                                {70, 3, 200},
                                {9, 300, 1},
                                {1, 40, 300},
                                {1, 300, 1},
                                {2, 21, 270},
                                {5, 40, 300},
                                {21, 70, 2},
                                {16, 40, 90},
                                {90, 20, 10}}) {
    for (const int turned : {0, 1, 2, 3}) {
      const DType dtype = dice.among({DType::Float32, DType::Float32, DType::Float64});
      const auto laid = [&](const Shape& shape, bool by_columns) {
        const Tensor x = dice.tensor(shape, dtype);
        return by_columns ? t(clone(t(x))) : clone(x);
      };
      EXPECT_TRUE(backends_agree(0, mm, laid({m, k}, turned & 1), laid({k, n}, turned & 2)))
          << m << " " << k << " " << n << " " << turned;
    }
  }
}

TEST(Kernels, SoftmaxAgreesWithItsDefinition) {
  Dice dice;
  for (const int64_t n : {1, 2, 3, 4, 7, 16, 17, 33, 48, 255, 1025, 2100}) {
    for (const auto& [dtype, tolerance] :
         {std::pair(DType::Float32, 5e-7), {DType::Float64, 1e-14}}) {
      const Tensor x = assign_index_(dice.tensor({4, n}, dtype) * 9, {1, n / 2}, -HUGE_VAL);
      assign_index_(x, {2, n - 1}, std::nan(""));
      const Tensor weights = exp(astype(x, DType::Float64));
      const Tensor want = weights / sum(weights, 1, {}, true);
      EXPECT_TRUE(close(softmax(x), astype(want, dtype), tolerance)) << n;
      EXPECT_TRUE(close(log_softmax(x), astype(log(want), dtype), tolerance)) << n;
    }
  }
}

TEST(Kernels, ArgsortAgreesWithTheStandardLibrary) {
  using enum DType;
  seed(1);
  for (const DType dtype : {Float32, Float64, Float16, Int64, Int8}) {
    for (const int64_t n : {5, 63, 64, 129, 3000}) {
      Tensor x = astype(randn({n}) * (dtype == Int64 ? 1e12 : 40), dtype);
      if (is_inexact(dtype)) {
        const std::vector<double> odd{0.0, -0.0, NAN, -NAN, HUGE_VAL, -HUGE_VAL, 1e-42};
        x = concat({x, astype(Tensor::from(odd), dtype), x});
      }
      const auto keys = x.to_vector<double>();
      for (const bool descending : {false, true}) {
        auto want = arange(x.size()).to_vector<double>();
        std::ranges::stable_sort(want, [&](size_t i, size_t j) {
          const double a = keys[descending ? j : i], b = keys[descending ? i : j];
          return a < b || (!std::isnan(a) && std::isnan(b));
        });
        EXPECT_TRUE(holds(argsort(x, -1, descending, true), want)) << n;
      }
    }
  }
}

TEST(Kernels, AStepReachesAParameterOfAnyLayoutAndDtype) {
  Dice dice;
  for (const char* rule : {"SGD", "Momentum", "Adagrad", "Adadelta", "RMSProp", "AdamW", "Lamb"}) {
    const Tensor start = dice.tensor({5, 7}, DType::Float32), slope = clone(start) + 0.5;
    const auto trained = [&](const Tensor& values) {
      const Tensor weight = detach(values);
      set_stop_gradient(weight, false);
      Optimizer optimizer(rule, {weight}, 0.25);
      for (int step = 0; step < 2; ++step) sum(weight * slope).backward(), optimizer.step();
      return cast(detach(weight), DType::Float32);
    };
    const Tensor dense = trained(clone(start));
    EXPECT_FALSE(close(dense, start)) << rule;
    EXPECT_TRUE(close(trained(t(clone(t(start)))), dense, 1e-6)) << rule;
    EXPECT_TRUE(close(trained(cast(start, DType::Float16)), dense, 4e-3)) << rule;
    EXPECT_TRUE(backends_agree(
        1e-6, [&](const Tensor& x) { return trained(clone(x)); }, start))
        << rule;
  }
}

/// Random windows that fit the input.
struct Geometry {
  Geometry(Dice& dice, int64_t rank) {
    for (int64_t axis = 0; axis < rank; ++axis) {
      size.push_back(dice.between(1, 3));
      stride.push_back(dice.among<int64_t>({1, 1, 2, 3}));
      dilation.push_back(dice.among<int64_t>({1, 1, 2}));
      const auto before = dice.among<int64_t>({0, 0, 1, 3}), after = dice.among<int64_t>({0, 0, 2});
      padding.insert(padding.end(), {before, after});
      const int64_t least = dilation[axis] * (size[axis] - 1) + 1 - before - after;
      lengths.push_back(std::max<int64_t>(least, 1) + dice.between(0, axis + 1 == rank ? 9 : 2));
    }
  }

  Shape lengths, size, stride, dilation;
  Values padding;
};

Shape after(Shape leading, const Shape& sizes) {
  leading.insert(leading.end(), sizes.begin(), sizes.end());
  return leading;
}

testing::AssertionResult convolutions_agree(const Tensor& x, const Tensor& weight,
                                            const Ints& stride, const Value& padding,
                                            const Ints& dilation = {1}) {
  const auto convolve = [&](const Tensors& t) {
    const auto op = std::array{conv1d, conv2d, conv3d}[x.ndim() - 3];
    return op(t[0], t[1], {}, stride, padding, dilation, x.shape(1) / weight.shape(1),
              std::array{"NCL", "NCHW", "NCDHW"}[x.ndim() - 3], "zeros");
  };
  return backends_agree(
      0, [&](const Tensor& a, const Tensor& b) { return with_gradients(convolve, a, b); }, x,
      weight);
}

TEST(Kernels, ConvolutionsAndTheirGradientsAgree) {
  Dice dice;
  for (int round = 0; round < 120; ++round) {
    const Geometry g(dice, dice.among<int64_t>({1, 2, 2, 3}));
    const int64_t groups = dice.between(1, 2), channels = dice.between(1, 2);
    const DType dtype = dice.among({DType::Float32, DType::Float64});
    const Tensor x = dice.tensor(after({dice.between(1, 3), groups * channels}, g.lengths), dtype);
    const Tensor w = dice.tensor(after({groups * dice.between(1, 5), channels}, g.size), dtype);
    ASSERT_TRUE(convolutions_agree(x, w, g.stride, g.padding, g.dilation)) << round;
  }
}

TEST(Kernels, ConvolutionsAgreeAcrossTheirBlocks) {
  Dice dice;
  const std::pair<Shape, Shape> cases[] = {
      {{2, 1, 23, 25}, {3, 1, 3, 3}},  // A block ends within a row.
      {{2, 2, 23, 25}, {3, 2, 1, 1}},  // Nothing is unfolded.
      {{1, 2, 25, 23}, {2, 1, 3, 3}},  // Depthwise.
      {{7, 1, 10, 11}, {3, 1, 3, 3}},  // The last block has fewer images.
      {{2, 61, 2, 3}, {3, 61, 3, 3}},  // The channels come in several parts.
      {{1, 2, 140}, {3, 2, 261}},      // One channel has more rows than a block.
  };
  for (const auto& [input, weight] : cases) {
    EXPECT_TRUE(convolutions_agree(dice.tensor(input, DType::Float32),
                                   dice.tensor(weight, DType::Float32), {1}, "SAME"));
  }
}

TEST(Kernels, PoolingsAndTheirGradientsAgree) {
  Dice dice;
  for (int round = 0; round < 60; ++round) {
    Geometry g(dice, 3);
    for (size_t side = 0; side < g.padding.size(); ++side) {
      // A window over padding alone is an error.
      g.padding[side] = std::min(g.padding[side].as<Scalar>()->integer(), g.size[side / 2] - 1);
      g.lengths[side / 2] = std::max(g.lengths[side / 2], g.size[side / 2]);
    }
    const bool ceil_mode = dice.between(0, 1) == 1;
    Tensor x = dice.tensor(after({1, dice.between(1, 2)}, g.lengths), DType::Float64);
    if (round % 4 == 0) x = where(x == 4, std::nan(""), where(x < 0, -HUGE_VAL, x));
    const auto pools = [&](const Tensors& t) {
      const Value largest = max_pool3d(t[0], g.size, g.stride, g.padding, false, ceil_mode);
      return concat({flatten(*largest.as<Tensor>()),
                     flatten(avg_pool3d(t[0], g.size, g.stride, g.padding, ceil_mode)),
                     flatten(adaptive_avg_pool3d(t[0], Values(g.size.begin(), g.size.end())))});
    };
    ASSERT_TRUE(backends_agree(
        1e-14, [&](const Tensor& a) { return with_gradients(pools, a); }, x))
        << round;
  }
}

TEST(Kernels, SquarePoolsAgree) {
  Dice dice;
  for (const auto& [size, stride, padding] :
       {std::tuple(2, 2, 0), {3, 2, 1}, {3, 1, 1}, {2, 1, 0}}) {
    const Tensor x = dice.tensor({2, 2, 6, 41}, DType::Float32);
    const auto pool = [&, size = size, stride = stride, padding = padding](const Tensors& t) {
      return max_pool2d(t[0], {size}, {stride}, padding).tensor();
    };
    for (const Tensor& input : {x, where(x == 4, std::nan(""), where(x < 2, -HUGE_VAL, x))})
      EXPECT_TRUE(
          backends_agree(0, [&](const Tensor& a) { return with_gradients(pool, a); }, input));
  }
}

TEST(Kernels, TheLstmAgreesWithItsSingleSteps) {
  seed(1);
  for (const auto& [batch, size] : {std::pair(1, 1), {3, 8}, {9, 19}}) {
    const auto any = [](const Shape& shape) { return randn(shape, DType::Float64) / 2; };
    // Sequences whose lengths are given go one step at a time.
    const auto layer = [](const Tensor& lengths) {
      return [=](const Tensors& t) {
        const Tensors weights{t[3], t[4], t[5], t[5], -t[3], t[4], t[5], -t[5]};
        const Tensors all = rnn(t[0], {t[1], t[2]}, weights, "LSTM", 1, true, false, lengths);
        return concat({flatten(all[0]), flatten(all[1]), flatten(all[2])});
      };
    };
    const Tensor x = any({batch, 5, 3}), h = any({2, batch, size}), c = any(h.shape());
    const Tensor in = any({4 * size, 3}), back = any({4 * size, size}), bias = any({4 * size});
    EXPECT_TRUE(close(
        with_gradients(layer({}), x, h, c, in, back, bias),
        with_gradients(layer(full({batch}, 5, DType::Int64)), x, h, c, in, back, bias), 1e-12));
  }
}

TEST(Kernels, BatchNormAgreesWithItsDefinition) {
  Dice dice;
  for (int round = 0; round < 30; ++round) {
    const Shape shape{dice.between(2, 4), 3, dice.among<int64_t>({1, 3, 8, 13, 515, 1100})};
    const auto any = [&](const Shape& of) { return dice.tensor(of, DType::Float64); };
    const Tensor x = any(shape) + 100, weight = any({3}), bias = any({3});
    const auto fused = [](const Tensors& t) {
      return batch_norm(t[0], zeros_like(t[1]), ones_like(t[1]), t[1], t[2], true, 0.9, 0.5);
    };
    const auto defined = [](const Tensors& t) {
      const Tensor unit =
          (t[0] - mean(t[0], {0, 2}, true)) * rsqrt(var(t[0], {0, 2}, false, true) + 0.5);
      return unit * unsqueeze(t[1], 1) + unsqueeze(t[2], 1);
    };
    ASSERT_TRUE(close(with_gradients(fused, x, weight, bias),
                      with_gradients(defined, x, weight, bias), 1e-10))
        << round;
  }
}

}  // namespace
}  // namespace sampan
