// What crosses between the host and the GPU, which only the simulation can count.
#include <fstream>

#include "op_checks.h"
#include "simulation.h"

namespace sampan {
namespace {

TEST(GpuTraffic, ATrainingStepNeverWaits) {
  nn::Sequential net{nn::Embedding(10, 6),
                     nn::LayerNorm(Shape{6}),
                     nn::Dropout(0.1),
                     nn::Function([](const Tensor& x) { return clip(unsqueeze(x, 1), -1, 1); }),
                     nn::Conv2D(1, 2, 3),
                     nn::BatchNorm(2),
                     nn::ReLU(),
                     nn::MaxPool2D(2),
                     nn::AvgPool2D(2),
                     nn::Flatten(),
                     nn::Linear(2, 3)};
  Optimizer adam("Adam", net.parameters(), 0.01);
  const DataLoader loader({randint(0, 10, {12, 6}), randint(0, 3, {12})},
                          {.batch_size = 4, .shuffle = true});
  const auto epoch = [&] {
    for (const Tensors& batch : loader) {
      backward(cross_entropy(net(batch[0]), batch[1]));
      limit_norm({get_grad(net.parameters()[0])}, 0.1);
      adam.step();
      adam.clear_grad();
    }
  };
  epoch();
  const int64_t before = simulation::counts().waits;
  epoch();
  EXPECT_EQ(simulation::counts().waits, before);
}

TEST(GpuTraffic, HalvesReachTheLibrariesInBothDirections) {
  const auto draw = [](const Shape& shape) {
    return to_tensor(randn(shape), DType::BFloat16, false);
  };
  const simulation::Counts before = simulation::counts();
  const Tensor x = linear(conv2d(draw({1, 2, 4, 8}), draw({16, 2, 1, 1})), draw({8, 8}), draw({8}));
  backward(sum(scaled_dot_product_attention(x, x, x, {}, 0, true)));
  EXPECT_EQ(simulation::counts().half_convolutions - before.half_convolutions, 3);
  EXPECT_EQ(simulation::counts().half_products - before.half_products, 3);
  EXPECT_EQ(simulation::counts().attention_graphs - before.attention_graphs, 2);
  EXPECT_EQ(simulation::counts().downloaded_bytes, before.downloaded_bytes);

  const Tensor old = draw({2, 2}).cuda(1);
  matmul(old, old);
  EXPECT_EQ(simulation::counts().half_products - before.half_products, 3);
}

TEST(GpuTraffic, Tf32ReachesTheLibraries) {
  const Tensor x = full({1, 1, 1, 1}, 1 + 0x1p-12);
  allow_tf32(true, true);
  EXPECT_TRUE(holds(matmul(x, x) + conv2d(x, x), {2}));
  allow_tf32(false, false);
}

TEST(GpuTraffic, SmallMatricesAreFactoredInOneCall) {
  const Tensor x = tile(eye(3), {50, 1, 1});
  const auto calls_of = [](const auto& compute) {
    const int64_t before = simulation::counts().batched_calls;
    compute();
    return simulation::counts().batched_calls - before;
  };
  EXPECT_EQ(calls_of([&] { cholesky(x); }), 1);
  EXPECT_EQ(calls_of([&] { eigvalsh(x); }), 1);
  EXPECT_EQ(calls_of([&] { solve(x, x); }), 3);
}

TEST(GpuTraffic, ACopyThatDoesNotBlockIsLeftOnItsWay) {
  const Tensor x = ones({100}), pinned = x.pin_memory(false);
  EXPECT_EQ(simulation::counts().pending_copies, 1);
  pinned.cuda(0);
  EXPECT_EQ(simulation::counts().pending_copies, 0);
}

TEST(GpuTraffic, OnlyTheOpsThatTheManualListsReadFromTheGpu) {
  std::ifstream manual(MANUAL);
  std::string text(std::istreambuf_iterator<char>(manual), {});
  text = text.substr(text.find("## When the host waits"));
  text.resize(text.find("\n## "));
  for_each_case([&](const RecordedCase& c) {
    const int64_t before = simulation::counts().downloaded_bytes;
    run(c, [](const Tensor& x) { return x.cuda(); });
    const std::string name(c.op->name == "assign_index_" ? "index" : c.op->name);
    EXPECT_TRUE(simulation::counts().downloaded_bytes == before ||
                text.find('`' + name + '`') != text.npos);
  });
}

}  // namespace
}  // namespace sampan
