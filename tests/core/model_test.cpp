#include <gtest/gtest.h>
#include <sampan/sampan.h>
#include <unistd.h>

#include "model/onnx.h"
#include "model/rewrite.h"
#include "tensor/impl.h"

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

Tensor joined(Tensors pieces) {
  for (Tensor& piece : pieces) piece = view_dtype(flatten(piece), DType::UInt8);
  return concat(pieces);
}

TEST(Model, WeightsStayInTheBytesOfTheirFileAtAnyOffset) {
  for (std::string name = "w"; name.size() <= 4; name += 'w') {
    model::Model made = one_layer();
    made.graph.initializers[0] = {name, reshape(astype(arange(1024), DType::Float32), {32, 32})};
    const Tensor file = joined(std::get<0>(model::write_onnx(made)));
    const Tensor weight = model::read_onnx(file).graph.initializers[0].value;
    EXPECT_EQ(weight.to_vector<float>(), made.graph.initializers[0].value.to_vector<float>());
    EXPECT_TRUE(weight.impl().storage->overlaps(*file.impl().storage));
  }
}

TEST(Model, LayersThatAreSpelledOutBecomeOneNodeEach) {
  model::Graph graph{{{"x"}, {"mask"}},
                     {{"y"}},
                     {{"w", ones({2, 2})}, {"b", ones({2})}, {"root", full({}, 8.0)}},
                     {{"MatMul", {"x", "w"}, {"product"}},
                      {"Add", {"b", "product"}, {"sums"}},
                      {"Relu", {"sums"}, {"q"}},
                      {"MatMul", {"q", "x"}, {"scores"}},
                      {"Div", {"scores", "root"}, {"scaled"}},
                      {"Add", {"scaled", "mask"}, {"masked"}},
                      {"Softmax", {"masked"}, {"shares"}},
                      {"MatMul", {"shares", "x"}, {"y"}}}};
  model::fuse(graph);
  ASSERT_EQ(graph.nodes.size(), 2);
  EXPECT_EQ(graph.nodes[0].op, "Linear");
  EXPECT_NE(graph.nodes[0].activation, nullptr);
  EXPECT_EQ(graph.nodes[1].inputs, (model::Names{"q", "x", "x", "mask", "", "root"}));
}

TEST(Model, WeightsBeyondTheLimitGoInAnotherFile) {
  EXPECT_TRUE(std::get<1>(model::write_onnx(one_layer(), "data")).empty());
  EXPECT_THROW(model::write_onnx(one_layer(), "", 1000), ValueError);
  const auto [pieces, external] = model::write_onnx(one_layer(), "data", 1000);
  ASSERT_EQ(external.size(), 1);
  const Tensor data = joined(external);
  const auto read = [&](const std::string& location, int64_t offset, int64_t length) {
    EXPECT_EQ(location, "data");
    return narrow(data, 0, offset, length);
  };
  EXPECT_EQ(item(sum(model::read_onnx(joined(pieces), read).graph.initializers[0].value)).real(),
            512);
}

TEST(Model, IsALayerThatTrainsAndIsCut) {
  onnx::Model loaded(load_model(joined(std::get<0>(model::write_onnx(one_layer())))));
  const Tensor total = sum(loaded(ones({1, 32})));
  EXPECT_EQ(item(total).real(), 512);
  backward(total);
  EXPECT_EQ(item(mean(get_grad(loaded.state_dict().at("w")))).real(), 1);
  EXPECT_EQ(item(min(loaded.cut({"sums"}).run({}, {{"x", -ones({1, 32})}})[0])).real(), -16);
}

TEST(Model, GivesAQuantizedCopy) {
  onnx::Model loaded(load_model(joined(std::get<0>(model::write_onnx(one_layer())))));
  onnx::Model small = loaded.quantized(4);
  EXPECT_EQ(small.state_dict().at("w.quantized").shape(), (Shape{32, 16}));
  EXPECT_EQ(item(sum(small(ones({1, 32})))).real(), 512);
  EXPECT_EQ(loaded.state_dict().at("w").dtype(), DType::Float32);
  EXPECT_THROW(small.quantized(), ValueError);
}

#ifndef __wasm__
TEST(Model, IsSavedAndLoadedByPath) {
  const auto folder = std::filesystem::path(testing::TempDir()) / std::to_string(getpid());
  onnx::Model(load_model(joined(std::get<0>(model::write_onnx(one_layer())))))
      .save(folder / "net.onnx");
  EXPECT_EQ(item(sum(jit::load(folder / "net")(ones({1, 32})))).real(), 512);
  std::filesystem::resize_file(folder / "net.onnx", 100);
  EXPECT_THROW(onnx::load(folder / "net.onnx"), ValueError);
  std::filesystem::remove_all(folder);
}
#endif

}  // namespace
}  // namespace sampan
