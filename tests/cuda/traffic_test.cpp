// What crosses between the host and the GPU, which only the simulation can count.
#include <fstream>

#include "op_checks.h"
#include "simulation.h"

namespace sampan {
namespace {

TEST(GpuTraffic, ATrainingStepNeverWaits) {
  nn::Sequential net{nn::Embedding(10, 6),
                     nn::LayerNorm(Shape{6}),
                     nn::Dropout(0.1),
                     nn::Function([](const Tensor& x) { return clip(unsqueeze(x, 1), -1, 1); }),
                     nn::Conv2D(1, 2, 3),
                     nn::BatchNorm(2),
                     nn::ReLU(),
                     nn::MaxPool2D(2),
                     nn::AvgPool2D(2),
                     nn::Flatten(),
                     nn::Linear(2, 3)};
  Optimizer adam("Adam", net.parameters(), 0.01);
  const DataLoader loader({randint(0, 10, {12, 6}), randint(0, 3, {12})},
                          {.batch_size = 4, .shuffle = true});
  const auto epoch = [&] {
    for (const Tensors& batch : loader) {
      backward(cross_entropy(net(batch[0]), batch[1]));
      limit_norm({get_grad(net.parameters()[0])}, 0.1);
      adam.step();
      adam.clear_grad();
    }
  };
  epoch();
  const int64_t before = simulation::counts().waits;
  epoch();
  EXPECT_EQ(simulation::counts().waits, before);
}

TEST(GpuTraffic, ACopyThatDoesNotBlockIsLeftOnItsWay) {
  const Tensor x = ones({100}), pinned = x.pin_memory(false);
  EXPECT_EQ(simulation::counts().pending_copies, 1);
  pinned.cuda(0);
  EXPECT_EQ(simulation::counts().pending_copies, 0);
}

TEST(GpuTraffic, OnlyTheOpsThatTheManualListsReadFromTheGpu) {
  std::ifstream manual(MANUAL);
  std::string text(std::istreambuf_iterator<char>(manual), {});
  text = text.substr(text.find("## When the host waits"));
  text.resize(text.find("\n## "));
  for_each_case([&](const RecordedCase& c) {
    const int64_t before = simulation::counts().downloaded_bytes;
    run(c, [](const Tensor& x) { return x.cuda(); });
    const std::string name(c.op->name == "assign_index_" ? "index" : c.op->name);
    EXPECT_TRUE(simulation::counts().downloaded_bytes == before ||
                text.find('`' + name + '`') != text.npos);
  });
}

}  // namespace
}  // namespace sampan
