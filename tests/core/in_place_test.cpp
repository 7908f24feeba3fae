#include "expect.h"

namespace sampan {
namespace {

TEST(InPlace, ReadsOverlappingMemoryBeforeWritingIt) {
  const Tensor a = to_tensor({{0, 1}, {2, 3}});
  EXPECT_TRUE(holds(a.add_(a.t()), {0, 3, 3, 6}));
  const Tensor b = arange(5);
  assign_index_(b, {"1:"}, index(b, {":-1"}));
  EXPECT_TRUE(holds(b, {0, 0, 1, 2, 3}));
}

TEST(InPlace, ARefusedWriteChangesNothing) {
  const Tensor x = to_tensor({1, 2});

  EXPECT_EQ(refusal(ErrorKind::Value, [&] { x.add_(zeros({2, 2}, DType::Int64)); }),
            "add_: the result of shape [2, 2] cannot replace a tensor of shape [2]");
  EXPECT_THROW(x.floor_divide_(to_tensor({1, 0})), ZeroDivisionError);
  EXPECT_THROW(assign_index_(x, {to_tensor({0, 2})}, 9), IndexError);
  EXPECT_TRUE(holds(x, {1, 2}));
}

TEST(InPlace, TakesTheDtypeOfTheResult) {
  EXPECT_TRUE(close(to_tensor({1, 2}).divide_(2), to_tensor({0.5, 1.0})));
  EXPECT_TRUE(close(to_tensor({1.0, 2.0}).equal_(1), to_tensor({true, false})));
}

TEST(InPlace, ALeafChangesOnlyUnderNoGrad) {
  const Tensor w = variable({1, 2});
  EXPECT_THROW(w.add_(1), ValueError);
  EXPECT_THROW(index(w, {0}).zero_(), ValueError);
  EXPECT_THROW(w.reshape_({2, 1}), ValueError);
  const NoGrad no_grad;
  EXPECT_TRUE(holds(w.add_(1), {2, 3}));
  EXPECT_FALSE(w.stop_gradient());
}

TEST(InPlace, ALeafKeepsItsGradientThroughAChangeOfShapeOrDtype) {
  const Tensor w = variable({1, 2});
  (w * w).backward();
  {
    const NoGrad no_grad;
    w.reshape_({2, 1}).cast_(DType::Float64);
  }
  (w * w).backward();
  EXPECT_TRUE(close(w.grad(), to_tensor({Values{4}, Values{8}}, DType::Float64)));
}

TEST(InPlace, AHarmfulWriteIsAnErrorAndAHarmlessOneIsNot) {
  const Tensor x = variable({1, 2}), y = x * 2, needs_y = y * y, does_not = y + y;
  index(y, {0}).zero_();
  EXPECT_EQ(refusal(ErrorKind::Runtime, [&] { needs_y.backward(); }),
            "backward: the gradient of multiply needs a tensor of shape [2] that has since been "
            "changed in place");
  does_not.backward();
  EXPECT_TRUE(holds(x.grad(), {4, 4}));
}

TEST(InPlace, AViewThatAGradientNeedsOutlivesAWriteToItsBase) {
  const Tensor x = variable({{1, 2}, {3, 4}}), y = x * 1;
  assign_index_(y, {":, 0"}, pow(index(y, {":, 0"}), 2));
  y.sum().backward();
  EXPECT_TRUE(holds(x.grad(), {2, 1, 6, 1}));

  const Tensor w = variable(2), powers = ones({5});
  for (int t = 1; t < 5; ++t) assign_index_(powers, {t}, index(powers, {t - 1}) * w);
  powers.sum().backward();
  EXPECT_TRUE(holds(w.grad(), {1 + 2 * 2 + 3 * 4 + 4 * 8}));
}

TEST(InPlace, AViewThatChangedUnseenIsStillAnError) {
  const Tensor y = variable({1, 2}) * 1, needs_y = square(index(y, {0}));
  y.detach().zero_();
  y.add_(1);
  EXPECT_THROW(needs_y.backward(), RuntimeError);
}

TEST(InPlace, AWriteThroughAViewReachesTheGradientOfItsBase) {
  const Tensor x = variable({{1, 2}, {3, 4}}), w = variable(10), y = x * 1;
  index(y.t(), {0}).multiply_(w);
  y.sum().backward();
  EXPECT_TRUE(holds(x.grad(), {10, 1, 10, 1}));
  EXPECT_TRUE(holds(w.grad(), {4}));
}

TEST(InPlace, AWriteToABaseReachesTheGradientOfAnEarlierView) {
  const Tensor w = variable(3), buffer = zeros({2, 2}), column = index(buffer, {":, 1"});
  assign_index_(buffer, {0}, w * w);
  EXPECT_FALSE(column.stop_gradient());
  column.sum().backward();
  EXPECT_TRUE(holds(w.grad(), {6}));
}

TEST(InPlace, AViewKeepsItsHistoryWhenItsBaseChangesShape) {
  const Tensor x = variable({1, 2, 3, 4}), y = x * 1, last = index(y, {"2:"});
  y.multiply_(2).reshape_({2, 2}).multiply_(3);
  last.sum().backward();
  EXPECT_TRUE(holds(x.grad(), {0, 0, 6, 6}));
}

}  // namespace
}  // namespace sampan
