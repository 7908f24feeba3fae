#include "expect.h"

namespace sampan {
namespace {

TEST(Autograd, StartsFromOnesOrFromTheGivenGradient) {
  const Tensor x = variable({1, 2});
  (x * x).backward();
  EXPECT_TRUE(holds(x.grad(), {2, 4}));
  (x * x).backward(to_tensor({10.0, 100.0}));
  EXPECT_TRUE(holds(x.grad(), {22, 404}));
  EXPECT_EQ(refusal(ErrorKind::Assertion, [&] { (x * x).backward(ones({3})); }),
            "backward: a gradient must have the shape of its output, got [3] for [2]");
}

TEST(Autograd, ClearsToZerosOrToNothing) {
  const Tensor x = variable({1, 2});
  x.sum().backward();
  x.clear_gradient();
  EXPECT_TRUE(holds(x.grad(), {0, 0}));
  x.clear_gradient(false);
  EXPECT_FALSE(x.grad().defined());
}

TEST(Autograd, LeavesNeverShareAGradient) {
  const Tensor x = variable({1}), y = variable({1});
  (x + y).backward();
  x.clear_gradient();
  EXPECT_TRUE(holds(y.grad(), {1}));
}

TEST(Autograd, ASecondPassNeedsRetainGraphAndOtherwiseChangesNothing) {
  const Tensor x = variable({3}), y = x * x;
  y.backward({}, true);
  y.backward();
  EXPECT_NE(refusal(ErrorKind::System, [&] { (y + x).backward(); }).find("retain_graph"),
            std::string::npos);
  EXPECT_TRUE(holds(x.grad(), {12}));
}

TEST(Autograd, StopsAtNoGradDetachAndStopGradient) {
  const Tensor x = variable({3}), stopped = x * 1;
  stopped.set_stop_gradient(true);
  Tensor unrecorded;
  {
    const NoGrad no_grad;
    unrecorded = x * 1;
  }
  (x * x.detach() * stopped * unrecorded).backward();
  EXPECT_TRUE(holds(x.grad(), {27}));
}

TEST(Autograd, KeepsAnInnerGradientOnlyOnRequest) {
  const Tensor x = variable({3}), kept = x * 2, dropped = kept * 5;
  kept.retain_grads();
  dropped.backward();
  EXPECT_TRUE(holds(kept.grad(), {5}));
  EXPECT_FALSE(dropped.grad().defined());
}

TEST(Autograd, GradRunsOnlyThePathsToItsInputs) {
  const Tensor x = variable({2}), w = variable({5}), side = w * w, inner = x * x;
  EXPECT_TRUE(holds(grad({inner * side}, {inner})[0], {25}));
  EXPECT_FALSE(w.grad().defined());
  side.backward();
  inner.backward();
  EXPECT_TRUE(holds(w.grad(), {10}));
  EXPECT_TRUE(holds(x.grad(), {4}));
}

TEST(Autograd, GradKeepsTheGraphUnlessToldNotTo) {
  const Tensor x = variable({2}), y = x * x;
  EXPECT_TRUE(holds(grad({y}, {x})[0], {4}));
  EXPECT_TRUE(holds(grad({y}, {x}, {}, false)[0], {4}));
  EXPECT_THROW(grad({y}, {x}), SystemError);
}

TEST(Autograd, GradAvoidsNoGradVars) {
  const Tensor x = variable({2}), blocked = x * 3;
  EXPECT_TRUE(holds(grad({blocked * x}, {x}, {}, {}, false, true, false, {blocked})[0], {6}));
}

TEST(Autograd, AHookCannotSpoilAGradientThatAnotherInputShares) {
  const Tensor x = variable({1}), y = variable({1});
  add_hook(y, [](const Tensor& g) { return multiply_(g, 7); });
  add_hook(x, [](const Tensor& g) { return multiply_(g, 3); });
  (x + y).backward();
  EXPECT_TRUE(holds(x.grad(), {3}));
  EXPECT_TRUE(holds(y.grad(), {7}));
}

TEST(Autograd, RepeatedIndicesAddUp) {
  const Tensor y = variable({1, 2});
  index(y, {to_tensor({0, 0})}).sum().backward();
  EXPECT_TRUE(holds(y.grad(), {2, 0}));
}

TEST(Autograd, AChainOf100000OpsRunsAndIsFreed) {
  const int64_t before = bytes_in_use();
  for (const bool run : {true, false}) {
    const Tensor x = variable({1}), one = variable({1});
    Tensor y = x;
    for (int i = 0; i < 100'000; ++i) y = y * one;
    if (!run) continue;
    y.backward({}, true);
    EXPECT_TRUE(holds(one.grad(), {100'000}));
  }
  EXPECT_EQ(bytes_in_use(), before);
}

TEST(Autograd, SavedOutputsAndInPlaceWritesMakeNoCycles) {
  const int64_t before = bytes_in_use();
  {
    const Tensor x = variable({1, 2}), y = exp(x) * 1;
    y.add_(sin(y));
    index(y, {0}).multiply_(index(y, {1}));
    EXPECT_FALSE(stop_gradient(grad({exp(x)}, {x}, {}, {}, true)[0]));
  }
  EXPECT_EQ(bytes_in_use(), before);
}

}  // namespace
}  // namespace sampan
