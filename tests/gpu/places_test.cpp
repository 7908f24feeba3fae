#include "expect.h"

namespace sampan {
namespace {

TEST(GpuPlaces, ATensorOfAnyLayoutTravelsBetweenAllOfThem) {
  std::vector<Place> places{CPUPlace(), CUDAPinnedPlace()};
  for (int i = 0; i < std::min<int64_t>(device_count(), 2); ++i) places.push_back(CUDAPlace(i));
  for (const Place from : places) {
    for (const Place to : places) {
      const Tensor x = as_strided(to_tensor({0, 1, 2, 3, 4, 5}).to(from), {2, 2}, {1, 3});
      const Tensor y = x.to(to, false);
      EXPECT_EQ(y.place(), to);
      EXPECT_TRUE(holds(y, {0, 3, 1, 4})) << from.name() << " to " << to.name();
      set_value(x, to_tensor({{9, 8}, {7, 6}}).to(to));
      EXPECT_TRUE(holds(x, {9, 8, 7, 6})) << to.name() << " into " << from.name();
    }
  }
  EXPECT_NE(
      refusal(ErrorKind::Runtime, [] { ones({1}).cuda(device_count()); }).find("numbered 0 to"),
      std::string::npos);
}

TEST(GpuPlaces, ArePrintedAsInPaddle) {
  EXPECT_EQ(to_string(to_tensor(Values(1, 1))),
            "Tensor(shape=[1], dtype=int64, place=Place(gpu:0), stop_gradient=True,\n       [1])");
  EXPECT_NE(to_string(ones({2000}).pin_memory()).find("place=Place(gpu_pinned)"),
            std::string::npos);
}

TEST(GpuPlaces, PinnedMemoryIsNotTouchedWhileACopyIsOnItsWay) {
  const Tensor pinned = full({1000}, 1).pin_memory(false);
  const Tensor first = pinned.cuda(0, false);
  fill_(pinned, 2);
  const Tensor second = clone(pinned.cpu()).pin_memory().cuda(0, false);
  const Tensor reused = zeros_like(pinned.cpu()).pin_memory();
  EXPECT_TRUE(holds(stack({sum(first), sum(second), sum(reused)}), {1000, 2000, 0}));
}

TEST(GpuPlaces, ALargeUploadHasReadItsSourceWhenItReturns) {
  const OnPlace host(CPUPlace());
  const Tensor source = ones({2 << 20}), there = source.cuda();
  fill_(source, 2);
  EXPECT_TRUE(holds(max(there), {1}));
}

TEST(GpuPlaces, AGradientGoesBackToWhereItsTensorIs) {
  const OnPlace host(CPUPlace());
  const Tensor x = variable({1, 2}), w = to_tensor(to_tensor({3.0, 4.0}).cuda(), {}, false);
  backward(sum((x * w).cpu() * x));
  EXPECT_TRUE(holds(get_grad(x), {6, 16}) && holds(get_grad(w), {1, 4}));
  EXPECT_EQ(get_grad(x).place(), CPUPlace());
  EXPECT_EQ(get_grad(w).place(), CUDAPlace(0));
}

TEST(GpuPlaces, AnOpWritesBackToATensorThatItHadToBring) {
  const Tensor mean = zeros({1}).cpu(), variance = ones({1}).cpu();
  batch_norm(to_tensor({Values(1, 1.0), Values(1, 3.0)}), mean, variance, {}, {}, true, 0.5);
  EXPECT_TRUE(holds(mean, {1}));
}

TEST(GpuPlaces, EveryOptimizerFollowsALayerThatMoves) {
  for (const char* rule : {"SGD", "Momentum", "Adagrad", "Adadelta", "RMSProp", "Adam", "AdamW",
                           "Adamax", "Lamb", "NAdam", "RAdam", "Rprop", "ASGD"}) {
    const auto train = [&](Place later) {
      const OnPlace host(CPUPlace());
      seed(1);
      nn::Sequential net{nn::Linear(3, 4), nn::BatchNorm(4), nn::ReLU(), nn::Linear(4, 1)};
      for (const auto& [name, x] : net.state_dict()) set_data(x, astype(detach(x), DType::Float64));
      Optimizer optimizer(rule, {net.parameters()[0], net.parameters()[2]}, 0.1);
      const Tensor x = randn({8, 3}, DType::Float64);
      for (int step = 0; step < 4; ++step) {
        if (step == 2) net.to(later);
        backward(mean(square(net(x))));
        optimizer.step();
        optimizer.clear_grad();
      }
      EXPECT_EQ(get_grad(net.parameters()[0]).place(), later);
      return net(x);
    };
    EXPECT_TRUE(close(train(CUDAPlace(0)), train(CPUPlace()), 1e-9)) << rule;
  }
}

TEST(GpuFaults, TheNextReadRaisesThemAndTheGpuGoesOn) {
  // WebGPU checks at once what it has not computed itself.
  const Tensor x = arange(4), far = to_tensor({0, 6}) + 1, many = full({300}, 9, DType::Int64);
  const std::tuple<std::function<Tensor()>, ErrorKind, const char*> cases[] = {
      {[&] { return index(x, Values(1, far)); }, ErrorKind::Index, "index 7 is out of range"},
      {[&] { return index_add(x, many, 0, many); }, ErrorKind::Index, "index 9 is out of range"},
      {[&] { return index_fill(zeros({0, int64_t{1} << 44}), far * 0, 0, 1); }, ErrorKind::Index,
       "index 0 is out of range"},
      {[&] { return floor_divide(x, x); }, ErrorKind::ZeroDivision, "division by zero"},
      {[&] { return pow(x, -1); }, ErrorKind::ZeroDivision, "division by zero"},
      {[&] { return embedding(far, ones({3, 2})); }, ErrorKind::Value, "index 7 is out of range"},
      {[&] { return nll_loss(ones({2, 3}), far); }, ErrorKind::Value, "got 7"},
      {[&] { return binary_cross_entropy(full({2}, 1.5), ones({2})); }, ErrorKind::Value,
       "got 1.5"},
  };
  for (const auto& [compute, kind, words] : cases) {
    const std::string message = refusal(kind, [&] { tolist(compute() + 1); });
    EXPECT_NE(message.find(words), std::string::npos) << message;
    EXPECT_TRUE(holds(x * 2, {0, 2, 4, 6}));
  }
}

TEST(GpuFaults, TheNextReadFindsTheTargetOfAWriteAsItWas) {
  const Tensor x = arange(4), far = to_tensor({0, 6}) + 1;
  for (const auto& write : std::vector<std::function<void()>>{
           [&] { assign_index_(x, Values(1, far), 9); }, [&] { index_add_(x, far, 0, far); },
           [&] { scatter_(x, far, far); }, [&] { index_fill_(x, far, 0, 9); },
           [&] { put_along_axis_(x, far, far, 0); }, [&] { floor_divide_(x, x); }}) {
    write();
    EXPECT_THROW(synchronize(), Error);
    EXPECT_TRUE(holds(x, {0, 1, 2, 3}));
  }
  const Tensor w = to_tensor(ones({2, 3}), {}, false);
  Optimizer adam("Adam", {w}, 0.1);
  backward(sum(w * 0));
  adam.step();  // A first step waits, and would raise the error itself.
  backward(cross_entropy(w, far));
  adam.step();
  EXPECT_THROW(synchronize(), Error);
  EXPECT_TRUE(close(detach(w), ones({2, 3})));
}

TEST(GpuFaults, NoneIsLostAmongManyChecksOrInACopyThatDoesNotBlock) {
  const Tensor x = arange(1, 3);
  EXPECT_THROW(
      {
        x % 0;
        for (int i = 0; i < 5000; ++i) x % x;
        synchronize();
      },
      ZeroDivisionError);
  EXPECT_THROW(tolist((x % 0).pin_memory(false)), ZeroDivisionError);
}

TEST(GpuFaults, AFullGpuRaisesAnErrorAndGoesOn) {
  const int64_t before = gpu_memory()[0];
  EXPECT_THROW(zeros({int64_t{1} << 40}), MemoryError);
  EXPECT_LT(gpu_memory()[1], int64_t{1} << 30);
  EXPECT_TRUE(holds(sum(ones({1000})), {1000}));
  synchronize();
  EXPECT_EQ(gpu_memory()[0], before);
}

}  // namespace
}  // namespace sampan
