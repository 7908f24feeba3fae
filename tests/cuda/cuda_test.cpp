// What only the CUDA back end has.
#include "cuda/divisor.h"
#include "cuda/philox.h"
#include "expect.h"

namespace sampan {
namespace {

TEST(NoGpu, AskingForOneIsAnErrorAndTheCpuStillWorks) {
  const Tensor x = ones({2});
  for (const auto& ask : std::vector<std::function<void()>>{
           [] { set_device("gpu"); }, [&] { x.cuda(); }, [&] { x.pin_memory(); }}) {
    EXPECT_TRUE(refusal(ErrorKind::Runtime, ask).starts_with("gpu:0: no GPU can be used here: "));
  }
  EXPECT_EQ(get_device(), CPUPlace());
  EXPECT_TRUE(holds(x + x, {2, 2}));
}

TEST(GpuKernels, DivisorsDivideExactly) {
  const Ints numbers{
      1, 2, 3, 7, 49, 641, 4096, INT32_MAX, UINT32_MAX, 1LL << 32, (1LL << 62) + 1, INT64_MAX};
  for (const int64_t by : numbers) {
    for (const int64_t near : numbers) {
      for (const int64_t n : {near - 1, near})
        ASSERT_EQ(n / nv::Divisor(by), n / by) << n << " " << by;
    }
  }
}

// The vectors are those that Random123 publishes.
TEST(GpuRandom, TheEngineIsPhilox) {
  nv::Philox zeros(0, 0), ones(UINT64_MAX, UINT64_MAX, UINT64_MAX);
  EXPECT_EQ(zeros.bits(), 0x6627E8D5E169C58DU);
  EXPECT_EQ(zeros.bits(), 0xBC57AC4C9B00DBD8U);
  EXPECT_EQ(ones.bits(), 0x408F276D41C83B0EU);
  EXPECT_EQ(ones.bits(), 0xA20BC7C66D5451FDU);
}

}  // namespace
}  // namespace sampan
