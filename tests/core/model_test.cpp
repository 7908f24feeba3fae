#include <gtest/gtest.h>
#include <sampan/sampan.h>
#include <unistd.h>

#include "model/onnx.h"

namespace sampan {
namespace {

/// relu(x @ w), where w is 32 by 32 and full of 0.5.
model::Model one_layer() {
  model::Model made;
  made.graph = {{{"x"}},
                {{"y"}},
                {{"w", full({32, 32}, 0.5)}},
                {{"MatMul", {"x", "w"}, {"sums"}}, {"Relu", {"sums"}, {"y"}}}};
  return made;
}

TEST(Model, WeightsBeyondTheLimitGoInAnotherFile) {
  EXPECT_TRUE(model::write_onnx(one_layer(), "data").external.empty());
  EXPECT_THROW(model::write_onnx(one_layer(), "", 1000), ValueError);
  const model::OnnxFiles files = model::write_onnx(one_layer(), "data", 1000);
  ASSERT_EQ(files.external.size(), 1);
  const auto read = [&](const std::string& location, int64_t offset, int64_t length) {
    EXPECT_EQ(location, "data");
    return narrow(view_dtype(flatten(files.external[0]), DType::UInt8), 0, offset, length);
  };
  EXPECT_EQ(item(sum(model::read_onnx(files.bytes, read).graph.initializers[0].value)).real(), 512);
}

TEST(Model, IsALayerThatTrainsAndIsCut) {
  onnx::Model loaded(load_model(model::write_onnx(one_layer()).bytes));
  const Tensor total = sum(loaded(ones({1, 32})));
  EXPECT_EQ(item(total).real(), 512);
  backward(total);
  EXPECT_EQ(item(mean(get_grad(loaded.state_dict().at("w")))).real(), 1);
  EXPECT_EQ(item(min(loaded.cut({"sums"}).run({}, {{"x", -ones({1, 32})}})[0])).real(), -16);
}

#ifndef __wasm__
TEST(Model, IsSavedAndLoadedByPath) {
  const auto folder = std::filesystem::path(testing::TempDir()) / std::to_string(getpid());
  onnx::Model(load_model(model::write_onnx(one_layer()).bytes)).save(folder / "net.onnx");
  EXPECT_EQ(item(sum(jit::load(folder / "net")(ones({1, 32})))).real(), 512);
  std::filesystem::resize_file(folder / "net.onnx", 100);
  EXPECT_THROW(onnx::load(folder / "net.onnx"), ValueError);
  std::filesystem::remove_all(folder);
}
#endif

}  // namespace
}  // namespace sampan
