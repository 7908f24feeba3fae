// Layers, schedules and optimizers against what tests/layers/record.py got from Paddle.
#include <fstream>
#include <nlohmann/json.hpp>

#include "expect.h"

namespace sampan {
namespace {

using Numbers = std::vector<double>;

const nlohmann::json& paddles() {
  static const auto all =
      nlohmann::json::parse(std::ifstream(RECORDED "/../../layers/recorded.json"));
  return all;
}

testing::AssertionResult is_near(const Tensor& got, const Numbers& want) {
  return close(astype(flatten(got), DType::Float64), Tensor::from(want), 5e-6);
}

Tensor all_of(const Tensor& result) { return result; }

Tensor all_of(const nn::Recurrence& result) {
  Tensors parts{flatten(result.outputs)};
  for (const Tensor& state : result.states) parts.push_back(flatten(state));
  return concat(parts);
}

template <size_t inputs = 1>
void expect_layer(const std::string& name, const auto& make) {
  const nlohmann::json& want = paddles()["layers"][name];
  seed(3);
  auto layer = make();
  layer.eval();
  std::array<Tensor, inputs> given;
  for (size_t i = 0; i < inputs; ++i) given[i] = randn(want["shapes"][i].get<Shape>());
  EXPECT_TRUE(is_near(all_of(std::apply(layer, given)), want["result"])) << name;
  std::vector<std::string> keys;
  for (const auto& [key, x] : layer.state_dict()) keys.push_back(key);
  EXPECT_EQ(keys, want["keys"].get<std::vector<std::string>>()) << name;
}

TEST(Layers, StartAndComputeAsPaddlesDo) {
  using namespace nn;
  expect_layer<2>("Bilinear", [] { return Bilinear(2, 3, 2); });
  expect_layer("Conv1D", [] { return Conv1D(3, 2, 3, {.padding = 1, .padding_mode = "reflect"}); });
  expect_layer("Conv2DTranspose", [] { return Conv2DTranspose(2, 1, 2, {.stride = 2}); });
  expect_layer("GroupNorm", [] { return GroupNorm(1, 3, 0.1); });
  expect_layer("InstanceNorm1D", [] { return InstanceNorm1D(3, 0.1); });
  expect_layer("PReLU", [] { return PReLU(3, 0.1); });
  expect_layer("Softplus", [] { return Softplus(2); });
  expect_layer("AdaptiveAvgPool1D", [] { return AdaptiveAvgPool1D(3); });
  expect_layer("AdaptiveMaxPool2D", [] { return AdaptiveMaxPool2D(2); });
  expect_layer<2>("SmoothL1Loss", [] { return SmoothL1Loss("sum", 0.5); });
  expect_layer("LSTMCell", [] { return LSTMCell(4, 2); });
  expect_layer("SimpleRNN", [] { return SimpleRNN(4, 2, {.time_major = true}, "relu"); });
  expect_layer("GRU", [] { return GRU(4, 2, {.num_layers = 2, .dropout = 0.5}); });
  expect_layer("LSTM", [] { return LSTM(4, 2, {.num_layers = 2, .direction = "bidirect"}); });
  expect_layer<4>("MultiHeadAttention", [] { return MultiHeadAttention(4, 2, 0, 3, 2); });
  expect_layer<2>("TransformerEncoder", [] {
    const TransformerOptions options{.activation = [](const Tensor& x) { return gelu(x); },
                                     .normalize_before = true};
    return TransformerEncoder({4, 2, 6, options}, 2);
  });
  expect_layer<4>("Transformer", [] { return Transformer(4, 2, 1, 2, 6); });
}

TEST(Layers, ContainersNameAndFindTheirLayers) {
  nn::LayerDict heads;
  heads.insert("a", nn::LayerList{nn::ReLU(), nn::Linear(1, 1, false)});
  EXPECT_EQ(heads.state_dict().begin()->first, "a.1.weight");
  EXPECT_TRUE(holds(heads.at<nn::LayerList>("a")[0](to_tensor({-1.0, 2.0})), {0, 2}));
  EXPECT_THROW(heads["b"], IndexError);
  EXPECT_THROW(heads.at<nn::Linear>("a"), TypeError);
  EXPECT_THROW(heads(ones({1})), TypeError);
}

TEST(Layers, LoadPartOfAStateAndCastIt) {
  nn::Sequential net{nn::Linear(1, 2), nn::Linear(2, 1, false)};
  const NamedTensors saved{{"0.weight", full({1, 2}, 3, DType::Float16)},
                           {"1.weight", ones({2, 9})},
                           {"more", ones({1})}};
  EXPECT_THROW(net.set_state_dict(saved, {.strict = false}), ValueError);
  EXPECT_THROW(net.set_state_dict(saved, {.cast = true}), ValueError);
  const auto [missing, unexpected] = net.set_state_dict(saved, {.strict = false, .cast = true});
  EXPECT_EQ(missing, (std::vector<std::string>{"0.bias", "1.weight"}));
  EXPECT_EQ(unexpected, (std::vector<std::string>{"1.weight", "more"}));
  EXPECT_TRUE(close(net.at<nn::Linear>(0).weight, full({1, 2}, 3, DType::Float32)));
}

TEST(Schedules, GivePaddlesRates) {
  const auto of_epoch = [](double (*f)(double)) {
    return [f](const Values& epoch) -> Value { return f(epoch[0].as<Scalar>()->real()); };
  };
  const std::map<std::string, lr::Schedule> schedules{
      {"StepDecay", lr::StepDecay(0.5, 3, 0.5)},
      {"PiecewiseDecay", lr::PiecewiseDecay({2, 5}, {0.5, 0.2, 0.1})},
      {"LambdaDecay", lr::LambdaDecay(0.5, of_epoch([](double epoch) { return 1 / (1 + epoch); }))},
      {"MultiplicativeDecay",
       lr::MultiplicativeDecay(0.5, of_epoch([](double epoch) { return 1 - 0.05 * epoch; }))},
      {"OneCycleLR", lr::OneCycleLR(0.5, 12, 25, 0.0001, 0.3, "linear")},
      {"LinearWarmup", lr::LinearWarmup(lr::CosineAnnealingDecay(0.5, 6), 3, 0, 0.5)}};
  for (const auto& [name, schedule] : schedules) {
    for (const double rate : paddles()["schedules"][name]) {
      EXPECT_NEAR(schedule(), rate, 1e-14) << name;
      schedule.step();
    }
  }
  const lr::ReduceOnPlateau plateau(1, {.factor = 0.5, .patience = 1, .cooldown = 1});
  for (size_t i = 0; const double metric : paddles()["plateau"]["metrics"]) {
    EXPECT_EQ(plateau(), paddles()["plateau"]["rates"][i++].get<double>());
    plateau.step(metric);
  }
}

/// A valley that is steeper along the second weight.
struct Valley {
  Tensor loss(auto& optimizer) const {
    optimizer.clear_grad();
    Tensor height = sum(pow(a, 4) + 3 * pow(a - b, 2));
    backward(height);
    return height;
  }
  bool ends_as(const std::string& name) const {
    return is_near(concat({a, b}), paddles()["optimizers"][name]);
  }

  Tensor a = variable({1}), b = variable({-2});
};

TEST(Optimizers, GroupsAndSchedulesFollowPaddleAcrossAResumption) {
  const Valley valley;
  NamedTensors state;
  for (int half = 0; half < 2; ++half) {
    const lr::Schedule schedule = lr::ExponentialDecay(0.1, 0.5);
    const ParameterGroup second{{valley.b},
                                {{"learning_rate", 0.5}, {"weight_decay", 0.3}, {"beta1", 0.5}}};
    Optimizer adamw = Optimizer::of_groups("AdamW", {{{valley.a}}, second}, schedule);
    if (half == 1) adamw.set_state_dict(state);
    for (int step = 0; step < 2; ++step) valley.loss(adamw), adamw.step(), schedule.step();
    state = adamw.state_dict();
    adamw.learning_rate = 1;
    EXPECT_THROW(adamw.step(), RuntimeError);
  }
  EXPECT_TRUE(valley.ends_as("groups"));
  EXPECT_THROW(Optimizer::of_groups("SGD", {{{valley.a}}, {{valley.a}}}), ValueError);
}

TEST(Optimizers, LbfgsFollowsPaddleAcrossAResumption) {
  const Valley valley;
  NamedTensors state;
  for (int half = 0; half < 2; ++half) {
    LBFGS lbfgs({valley.a, valley.b}, 1,
                {.max_iter = 2, .max_eval = 20, .line_search_fn = "strong_wolfe"});
    if (half == 1) lbfgs.set_state_dict(state);
    for (int step = 0; step < 2; ++step) lbfgs.step([&] { return valley.loss(lbfgs); });
    state = lbfgs.state_dict();
  }
  EXPECT_TRUE(valley.ends_as("LBFGS"));
  EXPECT_THROW(LBFGS({valley.a}).set_state_dict(state), ValueError);
}

}  // namespace
}  // namespace sampan
