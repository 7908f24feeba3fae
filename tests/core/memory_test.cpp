// What ops allocate, and the cache of blocks beneath them.
#include "backend/cpu/memory.h"

#include "backend/cpu/simd/backend.h"
#include "expect.h"

namespace sampan {
namespace {

struct CountingBackend : SimdBackend {
  std::byte* allocate(size_t bytes) override {
    allocated += bytes;
    return SimdBackend::allocate(bytes);
  }
  size_t allocated = 0;
};

TEST(Memory, BorrowedElementsAreSharedAndGivenBackOnce) {
  std::vector<float> elements{1, 2, 3, 4};
  const auto bytes = std::as_writable_bytes(std::span(elements));
  int deleted = 0;
  Tensor row = narrow(Tensor::borrow(bytes, {2, 2}, DType::Float32, [&] { ++deleted; }), 0, 1, 1);
  elements[2] = 7;
  row.scale_(2);
  EXPECT_EQ(elements, (std::vector<float>{1, 2, 14, 8}));
  EXPECT_EQ(deleted, 0);
  row = {};
  EXPECT_EQ(deleted, 1);

  EXPECT_THROW(Tensor::borrow(bytes, {5}, DType::Float32, [&] { ++deleted; }), ValueError);
  EXPECT_EQ(deleted, 2);
  EXPECT_THROW(Tensor::borrow(bytes.subspan(1, 4), {1}, DType::Float32), ValueError);
  EXPECT_THROW(Tensor::borrow_read_only(bytes, {4}, DType::Float32).zero_(), ValueError);
  EXPECT_EQ(elements[0], 1);
}

TEST(Memory, AnElementwiseOpAllocatesOnlyItsResult) {
  static CountingBackend counting;
  Backend& before = default_backend();
  set_default_backend(counting);
  const auto bytes_for = [](const auto& op) {
    const size_t start = counting.allocated;
    op();
    return counting.allocated - start;
  };
  const Tensor x = variable(ones({300, 200})), row = variable(ones({200})), column = ones({300, 1});
  const Tensor halves = ones({300, 200}, DType::Float16);
  constexpr size_t kResult = 300 * 200 * sizeof(float);
  EXPECT_EQ(bytes_for([&] { return exp(x); }), kResult);
  EXPECT_EQ(bytes_for([&] { return x * row; }), kResult);
  EXPECT_EQ(bytes_for([&] { return column + row; }), kResult);
  EXPECT_EQ(bytes_for([&] { return relu(t(x)); }), kResult);
  EXPECT_EQ(bytes_for([&] { return x / 2; }), kResult + sizeof(float));
  EXPECT_EQ(bytes_for([&] { return halves - halves; }), kResult / 2);
  set_default_backend(before);
}

TEST(Memory, ABlockStartsOnACacheLineAndServesAgain) {
  for (const size_t bytes : {0, 1, 100, 70'000}) {
    std::byte* first = take_block(bytes);
    std::byte* second = take_block(bytes);
    EXPECT_NE(first, second);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % 64, 0U);
    give_block(first, bytes);
    give_block(second, bytes);
  }
  std::byte* block = take_block(1);
  give_block(block, 1);
  EXPECT_EQ(take_block(64), block);
  give_block(block, 64);
}

}  // namespace
}  // namespace sampan
