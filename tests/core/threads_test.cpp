// The thread pool, and the kernels at sizes that it shares out.
#include "backend/cpu/threads.h"

#include <atomic>
#include <chrono>
#include <thread>

#include "dice.h"

namespace sampan {
namespace {

constexpr int kThreads = 3;

class Threads : public testing::Test {
 protected:
  void SetUp() override {
    if (!set_thread_count(kThreads)) GTEST_SKIP() << "this build has no threads";
  }
  void TearDown() override { set_thread_count(before_); }

 private:
  int before_ = thread_count();
};

/// The inputs are small whole numbers, so the order of a sum does not show.
template <class Compute>
testing::AssertionResult same_as_alone(Compute compute, double tolerance = 0) {
  set_thread_count(1);
  const Tensor alone = compute();
  set_thread_count(kThreads);
  return close(compute(), alone, tolerance);
}

TEST_F(Threads, AllOfThemWorkAtOnce) {
  // Long enough for the workers to have fallen asleep.
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  std::atomic<int> arrived = 0, met = 0;
  each_part(kThreads, [&](int /*part*/) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    for (++arrived; arrived < kThreads && std::chrono::steady_clock::now() < end;)
      std::this_thread::yield();
    met += arrived == kThreads;
  });
  EXPECT_EQ(met, kThreads);
}

TEST_F(Threads, RangesCoverEachItemOnce) {
  for (const int64_t count : {0, 1, 2, 3, 11, 12, 13, 1000}) {
    std::vector<int> visits(count);
    each_range(count, 100 * kGrain, [&](int64_t begin, int64_t end) {
      each_range(end - begin, 100 * kGrain, [&](int64_t i, int64_t last) {
        for (; i < last; ++i) ++visits[begin + i];
      });
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST_F(Threads, SmallWorkIsNotCutUp) {
  int calls = 0;
  each_range(1000, kGrain, [&](int64_t /*begin*/, int64_t /*end*/) { ++calls; });
  EXPECT_EQ(calls, 1);
}

TEST_F(Threads, TheFirstErrorReachesTheCaller) {
  constexpr int64_t n = 200'000;
  const Tensor places = arange(n);
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(refusal(ErrorKind::ZeroDivision, [&] { floor_divide(places, places - (n - 1)); }),
              "divide: integer division by zero");
    EXPECT_EQ(
        refusal(ErrorKind::Value,
                [] { each_part(12, [](int i) { throw ValueError("part", std::to_string(i)); }); }),
        "part: 0");
  }
  EXPECT_TRUE(holds(sum(places), {n * (n - 1.0) / 2}));
}

TEST_F(Threads, TheCountIsChecked) {
  EXPECT_EQ(refusal(ErrorKind::Value, [] { set_num_threads(0); }),
            "set_num_threads: the count must be from 1 to 256, got 0");
  EXPECT_EQ(get_num_threads(), kThreads);
}

#ifndef __wasm__
TEST_F(Threads, SeveralCallersShareThePool) {
  const auto work = [] {
    for (int round = 0; round < 20; ++round)
      EXPECT_TRUE(holds(sum(matmul(ones({100, 100}), ones({100, 100})) + 1), {101 * 100 * 100}));
  };
  const std::jthread first(work), second(work);
  work();
}

TEST_F(Threads, AForkedChildStillComputes) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer lets no child of a fork start threads";
#endif
  const auto total = [] { return sum(ones({1 << 20})).item().real(); };
  ASSERT_EQ(total(), 1 << 20);
  EXPECT_EXIT(_exit(total() == 1 << 20 ? 7 : 1), testing::ExitedWithCode(7), "");
}
#endif

TEST_F(Threads, MapsReductionsAndSortsAgreeWithOne) {
  Dice dice;
  for (const Shape& shape :
       {Shape{150'001}, {2, 70'001}, {70'001, 2}, {5, 7, 4001}, {40, 61, 60}, {3, 3, 3, 5003}}) {
    const Tensor x = dice.tensor(shape, dice.among({DType::Float32, DType::Float64, DType::Int32}));
    const Tensor y = dice.tensor(dice.narrowed(shape), x.dtype());
    EXPECT_TRUE(same_as_alone([&] { return where(x < y, x * y, clone(x)); }));
    EXPECT_TRUE(same_as_alone([&] { return sum(x); }));
    for (int64_t axis = 0; axis < x.ndim(); ++axis) {
      EXPECT_TRUE(same_as_alone([&] { return sum(x, axis); }));
      EXPECT_TRUE(same_as_alone([&] { return max(x, axis); }));
      EXPECT_TRUE(same_as_alone([&] { return argmax(x, axis); }));
      EXPECT_TRUE(same_as_alone([&] { return cumsum(x, axis); }));
      EXPECT_TRUE(same_as_alone([&] { return argsort(x, axis, false, true); }));
    }
  }
}

TEST_F(Threads, ProductsAgreeWithOne) {
  Dice dice;
  const std::pair<Shape, Shape> cases[] = {
      {{130, 70}, {70, 150}},       {{1, 300}, {300, 900}}, {{900, 300}, {300, 1}},
      {{7, 9000}, {9000, 5}},       {{1, 900}, {900, 300}}, {{2, 90, 80}, {2, 80, 99}},
      {{50, 20, 30}, {50, 30, 21}},
  };
  for (const auto& [left, right] : cases) {
    const Tensor a = dice.tensor(left, DType::Float32), b = dice.tensor(right, DType::Float32);
    EXPECT_TRUE(same_as_alone(
        [&] { return with_gradients([](auto& t) { return mm(t[0], t[1]); }, a, b); }));
  }
}

TEST_F(Threads, ConvolutionsAgreeWithOne) {
  Dice dice;
  const std::pair<Shape, Shape> cases[] = {
      {{6, 2, 28, 28}, {16, 2, 3, 3}},    // Each thread takes some images.
      {{13, 2, 20, 20}, {16, 2, 3, 3}},   // Unevenly.
      {{1, 24, 30, 30}, {24, 24, 3, 3}},  // They share one image.
      {{4, 64, 5, 5}, {64, 64, 3, 3}},    // They share a large weight.
      {{1, 64, 40, 40}, {64, 1, 3, 3}},   // They share out the groups.
  };
  for (const auto& [input, weight] : cases) {
    const Tensor x = dice.tensor(input, DType::Float32), w = dice.tensor(weight, DType::Float32);
    const auto convolve = [&](const Tensors& t) {
      return conv2d(t[0], t[1], {}, {1}, 1, {1}, x.shape(1) / w.shape(1));
    };
    EXPECT_TRUE(same_as_alone([&] { return with_gradients(convolve, x, w); }));
  }
}

TEST_F(Threads, LayersAndOptimizersAgreeWithOne) {
  Dice dice;
  const Tensor x = dice.tensor({4, 16, 50, 50}, DType::Float64);
  const auto layers = [](const Tensors& t) {
    const Tensor mean = zeros({16}, DType::Float64), variance = ones({16}, DType::Float64);
    const Tensor unit = batch_norm(t[0], mean, variance, {}, {}, true);
    return softmax(max_pool2d(unit, {3}, {1}).tensor()) + log_softmax(avg_pool2d(unit, {3}, {1}));
  };
  EXPECT_TRUE(same_as_alone([&] { return with_gradients(layers, x); }, 1e-12));
  const auto lstm = [](const Tensors& t) {
    return rnn(t[0], {}, {t[1], t[1], t[1].mean(1), t[1].max(1)}, "LSTM")[0];
  };
  const Tensor steps = dice.tensor({13, 6, 40}, DType::Float64),
               weight = dice.tensor({160, 40}, DType::Float64) / 16;
  EXPECT_TRUE(same_as_alone([&] { return with_gradients(lstm, steps, weight); }, 1e-12));
  EXPECT_TRUE(same_as_alone([&] {
    const Tensor moved = to_tensor(x, {}, false);
    Optimizer adam("Adam", {moved}, 0.1);
    for (int step = 0; step < 2; ++step) sum(square(moved)).backward(), adam.step();
    return detach(moved);
  }));
}

}  // namespace
}  // namespace sampan
