#include "expect.h"

namespace sampan {
namespace {

std::filesystem::path exported_path() { return testing::TempDir() + "sampan-export.onnx"; }

TEST(Export, KeepsSizesOpenThatCppReads) {
  nn::Linear layer(4, 2);
  const auto forward = [&](const Tensors& inputs) {
    const Tensor y = layer(inputs[0]);
    return Tensors{reshape(y, {y.shape(0) * 2}) / y.shape(0)};
  };
  onnx::save(layer, exported_path(), {{.shape = {-1, 4}}}, forward);
  EXPECT_TRUE(layer.training());
  const Tensor x = rand({9, 4});
  EXPECT_TRUE(item(allclose(onnx::load(exported_path())(x), forward({x})[0])).integer());
  std::filesystem::remove(exported_path());
}

TEST(Export, RefusesReadsAndBranches) {
  nn::ReLU layer;
  const auto reads = [](const Tensors& x) {
    return x[0].to_vector<float>()[0] > 0 ? x : Tensors{-x[0]};
  };
  const auto branches = [](const Tensors& x) { return x[0].shape(0) < 1000 ? x : Tensors{-x[0]}; };
  EXPECT_THROW(onnx::save(layer, exported_path(), {{.shape = {-1}}}, reads), ValueError);
  EXPECT_THROW(onnx::save(layer, exported_path(), {{.shape = {-1}}}, branches), ValueError);
  EXPECT_FALSE(std::filesystem::exists(exported_path()));
}

}  // namespace
}  // namespace sampan
