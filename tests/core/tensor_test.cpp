#include "expect.h"

namespace sampan {
namespace {

TEST(Promotion, NumbersAndZeroDTensorsAdapt) {
  EXPECT_EQ((ones({2}, DType::Int32) * 0.5).dtype(), DType::Float32);
  EXPECT_EQ((ones({2}, DType::Float16) * 0.5).dtype(), DType::Float16);
  EXPECT_EQ((ones({2}, DType::Bool) + 1).dtype(), DType::Int64);
  EXPECT_EQ((ones({2}, DType::Float64) + std::complex<double>(0, 1)).dtype(), DType::Complex128);
  EXPECT_EQ((ones({2}, DType::Float32) + ones({}, DType::Float64)).dtype(), DType::Float32);
  EXPECT_EQ((ones({2}, DType::Int64) + ones({}, DType::Float64)).dtype(), DType::Float64);
  EXPECT_EQ((ones({2}, DType::Float16) + ones({2}, DType::BFloat16)).dtype(), DType::Float32);
}

TEST(Promotion, IntegerTensorsMixWithOthersOnlyInPaddle2) {
  const auto mixed = [] { return ones({2}, DType::Int64) + ones({2}, DType::Float32); };
  EXPECT_EQ(refusal(ErrorKind::Type, mixed),
            "add: tensors of int64 and float32 do not mix; cast one of them with astype");
  set_dialect(2);
  EXPECT_EQ(mixed().dtype(), DType::Float32);
  set_dialect(3);
}

TEST(Integers, AreExactAndNeverTrap) {
  constexpr int64_t big = (int64_t{1} << 53) + 1, lowest = std::numeric_limits<int64_t>::min();
  EXPECT_EQ((to_tensor({big}) + 2).item().integer(), big + 2);
  EXPECT_EQ((to_tensor({lowest}) % -1).item().integer(), 0);
  for (const DType dtype : {DType::UInt8, DType::Int8, DType::Int16, DType::Int32, DType::Int64}) {
    EXPECT_THROW(ones({1}, dtype) % 0, ZeroDivisionError);
    EXPECT_THROW(floor_divide(ones({1}, dtype), 0), ZeroDivisionError);
  }
}

TEST(Halves, EveryBitPatternSurvivesFloat32) {
  std::vector<uint16_t> bits(1 << 16);
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = i;
  for (const DType dtype : {DType::Float16, DType::BFloat16}) {
    const Tensor x = Tensor::from_bytes(std::as_bytes(std::span(bits)), {1 << 16}, dtype);
    EXPECT_TRUE(close(cast(cast(x, DType::Float32), dtype), x));
  }
}

TEST(Errors, NameTheOpAndTheShapes) {
  EXPECT_EQ(refusal(ErrorKind::Value, [] { matmul(ones({2, 3}), ones({4, 5})); }),
            "matmul: inner sizes must agree, got [2, 3] and [4, 5]");
  EXPECT_EQ(refusal(ErrorKind::Value, [] { greater_than(ones({2}), ones({3})); }),
            "greater_than: shapes must broadcast together, got [2] and [3]");
  EXPECT_EQ(refusal(ErrorKind::Value, [] { sum(ones({2}), 1); }),
            "sum: the axis must be in [-1, 0], got 1");
  EXPECT_EQ(refusal(ErrorKind::Value, [] { to_tensor({{1, 2}, Values{3}}); }),
            "to_tensor: the lists are ragged: at depth 1 the shape should be [2], got a list of 1");
}

TEST(Errors, SizesPastTheLimitsAreRefused) {
  EXPECT_THROW(zeros({-1}), ValueError);
  EXPECT_THROW(zeros(Shape(kMaxRank + 1, 1)), ValueError);
  EXPECT_THROW(zeros({int64_t{1} << 40, int64_t{1} << 40}), ValueError);
  EXPECT_THROW(zeros({int64_t{1} << 55}), MemoryError);
  EXPECT_TRUE(holds(ones({1}), {1}));
}

}  // namespace
}  // namespace sampan
