#include <random>

#include "backend/cpu/twister.h"
#include "expect.h"

namespace sampan {
namespace {

TEST(Random, TheTwisterIsTheStandardOne) {
  std::seed_seq sequence{7};
  std::mt19937_64 by_sequence(sequence), by_number(7);
  Twister ours_by_sequence = Twister::from_sequence(7), ours_by_number = Twister::from_number(7);
  for (int i = 0; i < 1000; ++i) {
    ASSERT_EQ(ours_by_sequence.bits(), by_sequence());
    ASSERT_EQ(ours_by_number.bits(), by_number());
  }
}

TEST(Random, ASavedStateRepeatsTheDraws) {
  seed(5);
  rand({401});
  const Tensors state = get_rng_state();
  const Tensor first = randn({700});
  set_rng_state(state);
  EXPECT_TRUE(close(randn({700}), first));
  EXPECT_EQ(item(state[0], {0}).integer(), 5);
  EXPECT_THROW(set_rng_state({zeros_like(state[0])}), ValueError);
  EXPECT_THROW(set_rng_state({}), ValueError);
}

TEST(Random, ASeedOfItsOwnLeavesTheSharedEngineAlone) {
  seed(1);
  const Tensor expected = rand({3});
  seed(1);
  uniform({3}, {}, 0, 1, 9);
  EXPECT_TRUE(close(rand({3}), expected));
}

// A record cannot hold these two, since `normal_` and `bernoulli_` do not read their tensor.
TEST(Random, NormalShiftsAndScalesByTensors) {
  const Tensor mean = variable({1, 2}), spread = variable({3, 4});
  seed(1);
  const Tensor noise = randn({2});
  seed(1);
  const Tensor drawn = normal(mean, spread);
  EXPECT_TRUE(close(drawn, noise * spread + mean));
  drawn.backward();
  EXPECT_TRUE(holds(mean.grad(), {1, 1}));
  EXPECT_TRUE(close(spread.grad(), noise));
}

TEST(Random, BernoulliTakesAProbabilityForEachElement) {
  seed(1);  // The uniform numbers are 0.018, 0.765, 0.676 and 0.046.
  EXPECT_TRUE(holds(bernoulli(to_tensor({0.02, 0.76, 0.68, 0.0})), {1, 0, 1, 0}));
  EXPECT_THROW(bernoulli(to_tensor({1.5})), IndexError);
}

TEST(Random, RefusesParametersThatHaveNoDistribution) {
  for (const double bad : {-1.0, HUGE_VAL, std::nan("")}) {
    EXPECT_THROW(poisson(full({1}, bad)), ValueError);
    EXPECT_THROW(standard_gamma(full({1}, bad)), ValueError);
    EXPECT_THROW(binomial(full({1}, bad), full({1}, 0.5)), ValueError);
    EXPECT_THROW(multinomial(full({1}, bad)), ValueError);
  }
  EXPECT_THROW(multinomial(to_tensor({1.0, 0.0}), 2), ValueError);
}

}  // namespace
}  // namespace sampan
