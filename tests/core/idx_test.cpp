#include "expect.h"

namespace sampan {
namespace {

Tensor decoded(const Ints& bytes) { return decode_idx(cast(Tensor::from(bytes), DType::UInt8)); }

testing::AssertionResult refuses(const Ints& bytes, const std::string& cause) {
  const std::string message = refusal(ErrorKind::Value, [&] { decoded(bytes); });
  return testing::AssertionResult(message.find(cause) != std::string::npos) << message;
}

TEST(Idx, GivesTheShapeAndTheElements) {
  const Tensor x = decoded({0, 0, 8, 2, 0, 0, 0, 2, 0, 0, 0, 3, 1, 2, 3, 4, 5, 255});
  EXPECT_EQ(x.dtype(), DType::UInt8);
  EXPECT_EQ(x.shape(), (Shape{2, 3}));
  EXPECT_TRUE(holds(x, {1, 2, 3, 4, 5, 255}));
  EXPECT_EQ(decoded({0, 0, 8, 2, 0, 0, 1, 2, 0, 0, 0, 0}).shape(), (Shape{258, 0}));
}

TEST(Idx, ReadsEachTypeBigEndian) {
  EXPECT_TRUE(holds(decoded({0, 0, 9, 1, 0, 0, 0, 1, 255}), {-1}));
  EXPECT_TRUE(holds(decoded({0, 0, 11, 1, 0, 0, 0, 2, 1, 2, 255, 254}), {258, -2}));
  EXPECT_TRUE(holds(decoded({0, 0, 12, 1, 0, 0, 0, 1, 0, 1, 0, 2}), {65538}));
  EXPECT_TRUE(holds(decoded({0, 0, 13, 1, 0, 0, 0, 1, 0x3F, 0xC0, 0, 0}), {1.5}));
  EXPECT_TRUE(holds(decoded({0, 0, 14, 1, 0, 0, 0, 1, 0xC0, 4, 0, 0, 0, 0, 0, 0}), {-2.5}));
}

TEST(Idx, NamesWhatIsWrongWithAFile) {
  EXPECT_TRUE(refuses({}, "truncated"));
  EXPECT_TRUE(refuses({0, 0, 8, 3, 0, 0, 0, 1}, "its header needs 16 bytes, got 8"));
  EXPECT_TRUE(refuses({0, 0, 8, 1, 0, 0, 0, 3, 7}, "truncated: the shape [3] takes 3 bytes"));
  EXPECT_TRUE(refuses({0, 0, 8, 1, 0, 0, 0, 1, 7, 7}, "too long"));
  EXPECT_TRUE(refuses({0x1F, 0x8B, 8, 0}, "gzipped"));
  EXPECT_TRUE(refuses({'<', 'h', 't', 'm', 'l'}, "not an IDX file"));
  EXPECT_TRUE(refuses({0, 0, 10, 1, 0, 0, 0, 0}, "not an IDX file"));
  EXPECT_TRUE(refuses({0, 0, 8, 1, 255, 255, 255, 255}, "decode_idx"));
  EXPECT_TRUE(
      refuses({0, 0, 14, 3, 127, 255, 255, 255, 127, 255, 255, 255, 0, 0, 0, 9}, "decode_idx"));
  EXPECT_NE(refusal(ErrorKind::Type, [] { decode_idx(ones({8})); }).find("uint8"),
            std::string::npos);
}

}  // namespace
}  // namespace sampan
