// The expected numbers are those of Paddle 3.3.1.
#include "expect.h"

namespace sampan {
namespace {

nn::Sequential network() {
  return nn::Sequential{nn::Conv2D(2, 4, 3, {.padding = 1, .groups = 2}),
                        nn::BatchNorm(4),
                        nn::ReLU(),
                        nn::MaxPool2D(2),
                        nn::AvgPool2D(2, 1),
                        nn::Flatten(),
                        nn::LayerNorm(16),
                        nn::Dropout(0.25),
                        nn::Linear(16, 3)};
}

TEST(Training, FollowsPaddleFromTheSameSeed) {
  seed(5);
  nn::Sequential net = network();
  const Tensor x = randn({5, 2, 6, 6}), y = to_tensor({0, 1, 2, 1, 0});
  Optimizer optimizer("Momentum", net.parameters(), 0.05,
                      {{"momentum", 0.5}, {"use_nesterov", 1}, {"weight_decay", 0.01}});
  for (const double expected : {1.7790018, 1.1283853, 1.0037736}) {
    const Tensor loss = cross_entropy(net(x), y);
    EXPECT_NEAR(item(loss).real(), expected, 1e-5);
    backward(loss);
    optimizer.step();
    optimizer.clear_grad();
  }
  net.eval();
  EXPECT_NEAR(item(cross_entropy(net(x), y)).real(), 0.6793119, 1e-5);

  nn::Sequential copy = network();
  copy.set_state_dict(net.state_dict());
  copy.eval();
  EXPECT_TRUE(close(copy(x), net(x)));
  seed(5);
  EXPECT_TRUE(close(nn::Embedding(3, 2)(to_tensor(2)), to_tensor({-0.34017658, 0.4966265}), 1e-7));
}

TEST(Training, AStateThatDoesNotFitChangesNothing) {
  nn::Linear layer(2, 1);
  const Tensor weight = ones({2, 1}), bias = ones({1});
  const auto refused = [&](const NamedTensors& state) {
    return refusal(ErrorKind::Value, [&] { layer.set_state_dict(state); });
  };
  EXPECT_EQ(refused({{"bias", bias}}), "set_state_dict: the state lacks \"weight\"");
  EXPECT_EQ(refused({{"bias", bias}, {"weight", weight}, {"more", bias}}),
            "set_state_dict: there is no place for \"more\"");
  EXPECT_EQ(refused({{"bias", bias}, {"weight", bias}}),
            "set_state_dict: \"weight\" must be a tensor of float32 with shape [2, 1], got a "
            "tensor of float32 with shape [1]");
  EXPECT_TRUE(holds(layer.bias, {0}));
}

TEST(Training, AnOptimizerResumesFromItsState) {
  const auto descend = [](Optimizer& optimizer, const Tensor& w) {
    backward(sum(square(w)));
    optimizer.step();
    optimizer.clear_grad();
  };
  const Tensor w = variable({3});
  Optimizer first("AdamW", {w, w}, 0.1, {{"weight_decay", 0.5}});
  Optimizer second("AdamW", {w}, 0.1, {{"weight_decay", 0.5}});
  descend(first, w);
  descend(first, w);
  second.set_state_dict(first.state_dict());
  descend(second, w);
  EXPECT_NEAR(item(w).real(), 2.2880528, 1e-6);
  EXPECT_EQ(refusal(ErrorKind::Value, [&] { Optimizer("SGD", {w}, 0.1, {{"beta1", 0.5}}); }),
            "SGD: there is no setting \"beta1\"");
}

void descend_by_one(Optimizer& optimizer, const Tensor& w, int steps) {
  for (int i = 0; i < steps; ++i) {
    backward(sum(w));
    optimizer.step();
    optimizer.clear_grad();
  }
}

Tensor trainable_ones(DType dtype) {
  Tensor w = ones({2}, dtype);
  set_stop_gradient(w, false);
  return w;
}

TEST(Training, SmallUpdatesAddUpInAMasterWeight) {
  const Tensor w = trainable_ones(DType::BFloat16);
  Optimizer first("Adam", {w}), second("Adam", {w});
  descend_by_one(first, w, 50);
  second.set_state_dict(first.state_dict());
  descend_by_one(second, w, 50);
  EXPECT_NEAR(item(second.state_dict().at("0.master_weight"), {0}).real(), 0.9, 1e-5);
  // The nearest bfloat16.
  EXPECT_EQ(item(w, {0}).real(), 230.0 / 256);
}

TEST(Training, AStateWithoutMasterWeightsStartsThemAgain) {
  const Tensor w = trainable_ones(DType::BFloat16), wide = trainable_ones(DType::Float32);
  Optimizer sgd("SGD", {w}, 0x1p-10), other("SGD", {wide});
  descend_by_one(sgd, w, 1);
  EXPECT_EQ(refusal(ErrorKind::Value, [&] { other.set_state_dict(sgd.state_dict()); }),
            "set_state_dict: there is no place for \"0.master_weight\"");
  EXPECT_THROW(sgd.set_state_dict({{"0.master_weight", ones({3})}}), ValueError);
  sgd.set_state_dict({});
  descend_by_one(sgd, w, 1);
  EXPECT_EQ(item(sgd.state_dict().at("0.master_weight"), {0}).real(), 1 - 0x1p-10);
}

TEST(Training, ALoaderVisitsEachRowOnceInStep) {
  const Tensor x = arange(7);
  const auto rows = [&](LoaderOptions options) {
    Tensors seen;
    for (const Tensors& batch : DataLoader({x, -x}, options)) {
      EXPECT_TRUE(close(batch[1], -batch[0]));
      seen.push_back(batch[0]);
    }
    return concat(seen);
  };
  EXPECT_TRUE(close(rows({.batch_size = 3}), x));
  EXPECT_TRUE(close(rows({.batch_size = 3, .drop_last = true}), arange(6)));
  seed(1);
  const Tensor shuffled = rows({.batch_size = 3, .shuffle = true});
  EXPECT_FALSE(close(shuffled, x));
  EXPECT_TRUE(close(sort(shuffled), x));
}

TEST(Training, AResultOfSeveralTensorsGivesEach) {
  const Value pooled = max_pool1d(to_tensor({{{1.0, 5.0}}, {{4.0, 2.0}}}), {2}, {}, 0, true);
  EXPECT_TRUE(holds(pooled.tensor(), {5, 4}));
  EXPECT_TRUE(holds(pooled.tensor(1), {1, 0}));
  EXPECT_EQ(refusal(ErrorKind::Index, [&] { pooled.tensor(2); }),
            "tensor: there is no position 2 in a list of 2");
}

}  // namespace
}  // namespace sampan
