#include "expect.h"

namespace sampan {
namespace {

struct OnTheGpu : testing::Environment {
  void SetUp() override { set_device("gpu:0"); }
};

const auto* const registered = testing::AddGlobalTestEnvironment(new OnTheGpu);

}  // namespace
}  // namespace sampan
