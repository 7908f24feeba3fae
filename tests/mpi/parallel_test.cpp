// Each test runs in two processes at once.
#include "expect.h"

namespace sampan {
namespace {

auto mlp(int64_t from) {
  seed(from);
  return nn::Sequential{nn::Linear(5, 16), nn::ReLU(), nn::Linear(16, 2)};
}

void train(nn::Layer& net, const DataLoader& loader) {
  Optimizer adam("Adam", net.parameters(), 0.01);
  for (int epoch = 0; epoch < 5; ++epoch) {
    for (const Tensors& batch : loader) {
      backward(mse_loss(net(batch[0]), batch[1]));
      adam.step();
      adam.clear_grad();
    }
  }
}

TEST(Parallel, TwoProcessesReachTheWeightsOfOneWithTheDoubledBatch) {
  ASSERT_EQ(get_world_size(), 2);
  seed(1);
  const Tensors data{randn({60, 5}), randn({60, 2})};
  auto alone = mlp(2);
  train(alone, DataLoader(data, {.batch_size = 16}));

  // The second starts from other weights, and each bucket size cuts the gradients differently.
  for (const double megabytes : {25.0, 200 / 0x1p20}) {
    nn::DataParallel together(mlp(2 + get_rank()), {.comm_buffer_size = megabytes});
    DistributedBatchSampler sampler(60, 8);
    train(together, DataLoader(data, sampler));
    for (const auto& [name, x] : alone.state_dict())
      EXPECT_TRUE(close(together.state_dict().at(name), x, 1e-5)) << name;
  }
}

TEST(Parallel, ShuffledSharesMakeUpEachEpoch) {
  DistributedBatchSampler sampler(11, 4, {.shuffle = true});
  const Tensor first = sampler.next_epoch(), seen = bincount(first, {}, 11);
  all_reduce(seen);
  EXPECT_TRUE(holds(seen, {2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}));
  EXPECT_FALSE(close(sampler.next_epoch(), first));
  sampler.set_epoch(0);
  EXPECT_TRUE(close(sampler.next_epoch(), first));
}

TEST(Parallel, CollectivesReachAnyLayoutAndDtype) {
  for (const DType dtype : {DType::Int8, DType::Float16, DType::Float64, DType::Complex64}) {
    const Tensor whole = astype(arange(4) + get_rank(), dtype),
                 odd = index(whole, Values(1, Slice{1, {}, 2}));
    all_reduce(odd);
    broadcast(whole, 1);
    EXPECT_TRUE(holds(whole, {1, 3, 3, 7}));
  }
}

TEST(Parallel, EachProcessGathersAll) {
  EXPECT_TRUE(holds(all_gather(matrix_transpose(reshape(arange(4), {2, 2})) + 10 * get_rank()),
                    {0, 2, 1, 3, 10, 12, 11, 13}));
}

// Process 1 waits at a barrier, and so learns what process 0 does first in its pass.
TEST(Parallel, ABucketLeavesBeforeThePassEnds) {
  nn::DataParallel net(nn::Sequential{nn::Function([](const Tensor& x) {
                                        add_hook(x, [](const Tensor& g) { return barrier(), g; });
                                        return x;
                                      }),
                                      nn::Linear(1, 1)});
  const Tensor loss = net(variable({1}) * 2);
  const std::string message =
      refusal(ErrorKind::Runtime, [&] { get_rank() == 0 ? backward(loss) : barrier(); });
  EXPECT_NE(message.find("takes the sum of 2 elements"), std::string::npos) << message;
}

TEST(Parallel, ADisagreementIsAnErrorInBoth) {
  const std::string message =
      refusal(ErrorKind::Runtime, [] { all_reduce(ones({2 + get_rank()})); });
  EXPECT_NE(message.find("takes the sum of 3 elements of float32"), std::string::npos) << message;
  barrier();
}

}  // namespace
}  // namespace sampan
