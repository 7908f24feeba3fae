// Products in 16 bits and in TF32, against the CPU's in float32.
#include "agree.h"
#include "dice.h"

namespace sampan {
namespace {

constexpr DType kHalves[] = {DType::Float16, DType::BFloat16};

/// Small integers, whose sums are exact in float32 and so round alike everywhere.
TEST(GpuPrecision, HalfProductsAndConvolutionsAddUpInFloat32) {
  Dice dice;
  for (const DType dtype : kHalves) {
    const auto of = [&](const Shape& shape) { return dice.tensor(shape, dtype); };
    const auto product = [](const Tensors& x) { return matmul(x[0], x[1]); };
    const auto layer = [](const Tensors& x) { return linear(x[0], x[1]); };
    const auto conv = [](const Tensors& x) { return conv2d(x[0], x[1], x[2], {2}, "SAME"); };
    EXPECT_TRUE(places_agree(0, differentiated(product), of({2, 3, 700}), of({2, 700, 5})));
    EXPECT_TRUE(places_agree(0, differentiated(layer), of({2, 3, 70}), of({70, 5})));
    EXPECT_TRUE(places_agree(0, differentiated(conv), of({2, 3, 6, 6}), of({4, 3, 3, 3}), of({4})));
  }
  // A sum in float16 would stop growing at 2048.
  EXPECT_TRUE(
      holds(matmul(ones({1, 4096}, DType::Float16), ones({4096, 1}, DType::Float16)), {4096}));
}

TEST(GpuPrecision, NormsPoolsAndActivationsTakeHalves) {
  seed(1);
  const std::function<Tensor(const Tensors&)> layers[] = {
      [](const Tensors& x) {
        return batch_norm(x[0], zeros_like(x[1]), ones_like(x[1]), x[1], x[1], true);
      },
      [](const Tensors& x) { return group_norm(x[0], 2, 1e-5, x[1], x[1]); },
      [](const Tensors& x) { return layer_norm(moveaxis(x[0], 1, -1), {4}, x[1], x[1]); },
      [](const Tensors& x) { return max_pool2d(relu(x[0]), {3}, {2}, 1).tensor() * sum(x[1]); },
      [](const Tensors& x) { return gelu(x[0]) * reshape(swish(x[1]), {4, 1, 1}); },
      [](const Tensors& x) { return leaky_relu(x[0]) + gelu(reshape(x[1], {4, 1, 1}), true); }};
  for (const DType dtype : kHalves) {
    for (const int64_t width : {4, 5}) {
      const Tensor x = cast(randn({2, 4, 3, width}), dtype), vector = cast(randn({4}), dtype);
      for (int i = 0; const auto& layer : layers) {
        // Two roundings, each to the last of 11 or 8 bits.
        EXPECT_TRUE(places_agree(dtype == DType::Float16 ? 0x1p-8 : 0x1p-5, differentiated(layer),
                                 x, vector))
            << i++;
      }
    }
  }
}

TEST(GpuPrecision, HalfGradientsAddUpInFloat32) {
  // In bfloat16, a sum of ones would stop growing at 256.
  const Tensor x = to_tensor(ones({2, 8}), {}, false), bias = to_tensor(ones({8}), {}, false);
  const Tensor shared = cast(x, DType::BFloat16), identity = eye(8, 8, DType::BFloat16);
  Tensors terms{linear(ones({1001, 8}, DType::BFloat16), identity, cast(bias, DType::BFloat16))};
  for (int i = 0; i < 301; ++i)
    terms.push_back(matmul(i % 2 == 0 ? shared : cast(x, DType::BFloat16), identity));
  backward_all(terms);
  EXPECT_TRUE(close(get_grad(x), full({2, 8}, 301)));
  EXPECT_TRUE(close(get_grad(bias), full({8}, 1001)));
}

TEST(GpuPrecision, HalfAttentionTakesMasksAndGroupedHeads) {
  seed(1);
  const Tensor visible = rand({2, 1, 20, 24}) > 0.3;
  assign_index_(visible, Values{0, 0, 3}, false);
  // The simulation has no gradient for heads of 136, and nothing for those of 12.
  for (const int64_t size : {16, 12, 136}) {
    const auto draw = [&](int64_t steps, int64_t heads) {
      return cast(randn({2, steps, heads, size}), DType::Float16);
    };
    for (const bool is_causal : {false, true}) {
      for (const Tensor& mask : {Tensor(), visible}) {
        const auto attend = [&](const Tensors& x) {
          return scaled_dot_product_attention(
              x[0], x[1], x[2], mask.defined() ? mask.to(x[0].place()) : mask, 0, is_causal);
        };
        // A few roundings to the 11 bits of float16.
        EXPECT_TRUE(
            places_agree(1e-2, differentiated(attend), draw(20, 4), draw(24, 2), draw(24, 2)))
            << size << " " << is_causal;
      }
    }
  }
}

// The result is linear in the values, so with their gradient under the same dropout it adds up to
// the same.
TEST(GpuPrecision, AttentionDropsTheSameWeightsInBothDirections) {
  seed(1);
  const Tensor q = cast(randn({1, 16, 1, 16}), DType::Float16);
  const Tensor v = to_tensor(reshape(eye(16), q.shape()), DType::Float16, false);
  const Tensor weights = scaled_dot_product_attention(q * 0, q, v, {}, 0.5);
  const Tensor again = scaled_dot_product_attention(q * 0, q, v, {}, 0.5);
  backward(sum(weights));
  EXPECT_TRUE(close(flatten(narrow(get_grad(v), -1, 0, 1)), flatten(sum(detach(weights), 1))));
  EXPECT_FALSE(close(detach(weights), detach(again)));
}

TEST(GpuPrecision, Tf32IsUsedOnlyWhereItIsAllowed) {
  const double x = 1 + 0x1p-12;
  const Tensor image = full({8, 64, 8, 8}, x), filters = ones({64, 64, 1, 1}),
               square = full({64, 64}, x);
  allow_tf32(false, true);
  EXPECT_TRUE(holds(max(matmul(square, ones({64, 64}))), {64 * x}));
  allow_tf32(true, false);
  EXPECT_TRUE(holds(max(conv2d(image, filters)), {64 * x}));
  allow_tf32(false, false);
}

}  // namespace
}  // namespace sampan
