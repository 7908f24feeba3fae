// Runs the tests of this folder and of tests/gpu on the first GPU, and those of the core that hold
// for any back end.
#include "expect.h"

int main(int argc, char** argv) {
  const bool has_gpu = sampan::device_count() > 0;
  // Those left out have the bound of the CPU's own polynomial, test no kernel, or expect an error
  // before the next read.
  GTEST_FLAG_SET(filter, has_gpu
                             ? "Gpu*:Kernels.*:Layout.*:InPlace.*:Autograd.*:Files.*:BadArguments.*"
                               "-Kernels.ExpIsWithin*:Autograd.AChainOf*:"
                               "InPlace.ARefusedWrite*:Layout.BadIndices*"
                             : "NoGpu.*");
  testing::InitGoogleTest(&argc, argv);
  if (has_gpu) sampan::set_device("gpu:0");
  sampan::allow_tf32(false, false);
  return RUN_ALL_TESTS();
}
