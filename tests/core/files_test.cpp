#include <fstream>
#include <random>

#include "expect.h"

namespace sampan {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

Tensor bytes(const std::string& text) {
  return Tensor::from(std::vector<uint8_t>(text.begin(), text.end()));
}

std::string file(const std::string& header, const std::string& elements = "") {
  const uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), 8) + header + elements;
}

std::string entry(const std::string& name, const std::string& dtype, const std::string& shape,
                  const std::string& offsets) {
  return '"' + name + R"(":{"dtype":")" + dtype + R"(","shape":[)" + shape +
         R"(],"data_offsets":[)" + offsets + "]}";
}

Tensor only_tensor(const std::string& dtype, int count, const std::string& elements) {
  const std::string offsets = "0," + std::to_string(elements.size());
  const std::string header = "{" + entry("x", dtype, std::to_string(count), offsets) + "}";
  const Value tensors = std::get<0>(deserialize(bytes(file(header, elements))));
  return *tensors.as<Values>()->at(0).as<Values>()->at(1).as<Tensor>();
}

testing::AssertionResult refused(const std::string& content, const std::string& cause) {
  const std::string said = refusal(ErrorKind::Value, [&] { deserialize(bytes(content)); });
  return testing::AssertionResult(said.find(cause) != std::string::npos) << said;
}

TEST(Safetensors, WritesTheWidestFirstAfterAPaddedHeader) {
  const Values tensors{Values{"a", to_tensor({1, 2}, DType::UInt8)},
                       Values{"b", to_tensor(-2.0, DType::Float32)}};
  const std::string header = R"({"a":{"data_offsets":[4,6],"dtype":"U8","shape":[2]},)"
                             R"("b":{"data_offsets":[0,4],"dtype":"F32","shape":[]}})";
  const std::string padded = header + std::string(112 - header.size(), ' ');
  EXPECT_TRUE(close(serialize(tensors, {}), bytes(file(padded, "\0\0\0\xc0\1\2"s))));
}

TEST(Safetensors, WidensTheDtypesThatSampanLacks) {
  EXPECT_TRUE(holds(only_tensor("U16", 2, "\xff\xff\1\0"s), {65535, 1}));
  EXPECT_TRUE(holds(only_tensor("U32", 1, "\xff\xff\xff\xff"), {4294967295}));
  EXPECT_TRUE(holds(only_tensor("U64", 1, "\0\0\0\0\1\0\0\0"s), {4294967296}));
  EXPECT_TRUE(holds(only_tensor("F8_E4M3", 3, "\x01\x38\xfe"), {0x1p-9, 1, -448}));
  EXPECT_TRUE(holds(only_tensor("F8_E5M2", 3, "\x01\x3c\xfb"), {0x1p-16, 1, -57344}));
  EXPECT_TRUE(holds(sum(only_tensor("BOOL", 3, "\0\1\7"s)), {2}));
  EXPECT_THROW(only_tensor("U64", 1, std::string(8, '\xff')), ValueError);
}

TEST(Safetensors, NamesWhatIsWrongWithAHeader) {
  const auto one = [](const char* dtype, const char* shape, const char* offsets) {
    return file("{" + entry("x", dtype, shape, offsets) + "}", "abcd");
  };
  const std::string x = entry("x", "U8", "3", "0,3");
  EXPECT_TRUE(
      refused(file("{" + x + "," + entry("y", "U8", "2", "2,4") + "}", "abcd"), "overlaps"));
  EXPECT_TRUE(refused(one("U8", "3", "1,4"), "gap"));
  EXPECT_TRUE(refused(one("U8", "3", "0,3"), "1 bytes follow"));
  EXPECT_TRUE(refused(one("U8", "9", "0,9"), "truncated"));
  EXPECT_TRUE(refused(one("F32", "2", "0,4"), "takes 8 bytes"));
  EXPECT_TRUE(refused(one("U8", "4", "4,0"), "offsets [4, 0]"));
  EXPECT_TRUE(refused(one("U8", "4", "0"), "offsets [0]"));
  EXPECT_TRUE(refused(one("U8", "-4", "0,4"), "whole numbers"));
  EXPECT_TRUE(refused(one("U8", "4.0", "0,4"), "whole numbers"));
  EXPECT_TRUE(refused(one("U8", "4", "0,18446744073709551615"), "whole numbers"));
  EXPECT_TRUE(refused(one("F64", "4294967296,4294967296", "0,0"), "too many elements"));
  EXPECT_TRUE(refused(one("F4", "8", "0,4"), "dtype F4"));
  EXPECT_TRUE(refused(file(R"({"x":3})"), "no dtype"));
  EXPECT_TRUE(refused(file(R"({"x":{"dtype":"U8"}})"), "no shape"));
  EXPECT_TRUE(refused(file(R"({"__metadata__":{"a":1}})"), "must be text"));
  EXPECT_TRUE(refused(file("{\"\xff\":1}"), "not valid JSON"));
  EXPECT_TRUE(refused(file("{\"x\":" + std::string(20000, '[')), "more than 64 deep"));
  EXPECT_TRUE(refused("\1\xe1\xf5\5\0\0\0\0{}"s, "may take 100000000 bytes"));
}

TEST(Safetensors, NamesAForeignOrTruncatedFile) {
  EXPECT_TRUE(refused("", "empty"));
  EXPECT_TRUE(refused("PK\3\4 and so on", "zip"));
  EXPECT_TRUE(refused("\n<!DOCTYPE html>", "HTML"));
  EXPECT_TRUE(refused("version https://git-lfs.github.com/spec/v1", "Git LFS"));
  const std::string whole = file("{" + entry("x", "F32", "2", "0,8") + "}", "abcdefgh");
  for (size_t size = 1; size < whole.size(); ++size) {
    EXPECT_TRUE(refused(whole.substr(0, size), "truncated")) << size;
  }
}

TEST(Safetensors, RefusesWhatTheFormatCannotHold) {
  const Values x{"x", ones({1})};
  EXPECT_THROW(serialize({x, x}, {}), ValueError);
  EXPECT_THROW(serialize({Value{"__metadata__", ones({1})}}, {}), ValueError);
  EXPECT_THROW(serialize({Value{"\xff", ones({1})}}, {}), ValueError);
  EXPECT_THROW(serialize({Value{"z", ones({1}, DType::Complex128)}}, {}), TypeError);
  EXPECT_THROW(serialize({Value{"x", 1}}, {}), TypeError);
  EXPECT_THROW(deserialize(ones({9})), TypeError);
}

class Files : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder =
      fs::temp_directory_path() / ("sampan-" + std::to_string(std::random_device()()));
  const fs::path path = folder / "deep" / "weights.safetensors";
};

TEST_F(Files, KeepEveryDtypeShapeAndLayout) {
  const Tensor base = reshape(arange(6), {2, 3});
  NamedTensors saved{{"scalar", variable(2.5)}, {"empty \"é\"", ones({0, 3})}};
  saved["strided"] = transpose(base, {1, 0});
  for (DType dtype : {DType::Bool, DType::UInt8, DType::Int8, DType::Int16, DType::Int32,
                      DType::Float16, DType::BFloat16, DType::Float64, DType::Complex64}) {
    saved[std::string(name_of(dtype))] = cast(base, dtype);
  }
  save(saved, path, {{"epoch", "3"}});
  Metadata metadata;
  const NamedTensors loaded = load(path, &metadata);
  EXPECT_EQ(metadata, (Metadata{{"epoch", "3"}}));
  EXPECT_EQ(loaded.size(), saved.size());
  for (const auto& [name, x] : saved) EXPECT_TRUE(close(loaded.at(name), x)) << name;
}

TEST_F(Files, KeepTensorsOfManyPieces) {
  const Tensor rows = reshape(arange(600000), {3, 200000});
  const NamedTensors saved{{"rows", rows}, {"columns", transpose(rows, {1, 0})}};
  save(saved, path);
  const NamedTensors loaded = load(path);
  fs::resize_file(path, 0);
  for (const auto& [name, x] : saved) EXPECT_TRUE(item(equal_all(loaded.at(name), x)).integer());
}

TEST_F(Files, FillALazyLayerWithoutASecondCopy) {
  save({{"weight", ones({100, 100})}, {"bias", ones({100})}}, path);
  const int64_t before = bytes_in_use();
  nn::Linear layer = [] {
    const LazyGuard guard;
    return nn::Linear(100, 100);
  }();
  EXPECT_EQ(bytes_in_use() - before, 400);
  EXPECT_THROW(layer.forward(ones({1, 100})), RuntimeError);
  EXPECT_THROW(save(layer.state_dict(), path), RuntimeError);
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);

  const NamedTensors state = load(path);
  layer.set_state_dict(state);
  EXPECT_EQ(bytes_in_use() - before, 40800);
  zero_(state.at("weight"));
  EXPECT_TRUE(holds(max(layer.forward(ones({1, 100}))), {101}));
}

TEST_F(Files, AreReplacedWholeOrNotAtAll) {
  save({{"x", ones({2})}}, path);
  save({{"x", zeros({1})}}, path);
  EXPECT_THROW(save({{"x", Tensor()}}, path), TypeError);
  EXPECT_THROW(save({}, path.parent_path()), RuntimeError);
  EXPECT_THROW(save({}, path / "below"), RuntimeError);
  EXPECT_TRUE(holds(load(path).at("x"), {0}));
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
}

TEST_F(Files, ASaveRemovesTheDraftOfOneThatWasKilled) {
  save({}, path);
  const fs::path draft = path.parent_path() / ".12ab.saving";
  const fs::path other = path.parent_path() / ".notes.saving";
  for (const fs::path& each : {draft, other}) std::ofstream(each) << "half";
  save({}, path);
  EXPECT_FALSE(fs::exists(draft));
  EXPECT_TRUE(fs::exists(other));
}

TEST_F(Files, AreNamedInARefusal) {
  EXPECT_THROW(load(path), ValueError);
  save({}, path);
  EXPECT_TRUE(load(path).empty());
  std::ofstream(path).close();
  EXPECT_EQ(refusal(ErrorKind::Value, [&] { load(path); }),
            "load: " + path.string() + ": the file is empty");
}

}  // namespace
}  // namespace sampan
