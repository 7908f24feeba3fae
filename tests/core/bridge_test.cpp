#include "bridge/bridge.h"

#include <algorithm>

#include "calls/registry.h"
#include "expect.h"

namespace sampan {
namespace {

TEST(Handles, AReleasedOneNeverReachesAnotherTensor) {
  Handles handles;
  const double first = handles.add(ones({1}));
  handles.release(first);
  const double second = handles.add(zeros({1}));
  handles.release(first);
  EXPECT_THROW(handles[first], RuntimeError);
  EXPECT_TRUE(holds(handles[second], {0}));
  for (const double never : {0.0, -1.0, 1e300, std::nan(""), second + 1})
    EXPECT_THROW(handles[never], RuntimeError);
  EXPECT_EQ(handles.size(), 1);
}

TEST(Wire, CarriesValuesBothWays) {
  constexpr int64_t lowest = std::numeric_limits<int64_t>::min();
  Handles handles;
  Wire words;
  encode(Values{lowest + 1, "张量", Values{0.5}, ones({2})}, handles, words);
  const Values items = *decode(words, handles, nullptr).at(0).as<Values>();
  EXPECT_EQ(items[0].as<Scalar>()->integer(), lowest + 1);
  EXPECT_EQ(*items[1].as<std::string>(), "张量");
  EXPECT_EQ(items[2].as<Values>()->at(0).as<Scalar>()->real(), 0.5);
  EXPECT_TRUE(holds(*items[3].as<Tensor>(), {1, 1}));

  words.pop_back();
  EXPECT_THROW(decode(words, handles, nullptr), SystemError);
}

TEST(Registry, AnErrorNamesTheOpThatWasCalledAndItsParameter) {
  const auto message = [](ErrorKind kind, std::string_view name, const Values& arguments) {
    const auto op = std::ranges::find(registry(), name, &Op::name);
    return refusal(kind, [&] { (*op)(arguments); });
  };
  EXPECT_EQ(message(ErrorKind::Value, "mse_loss", {ones({2}), ones({3})}),
            "mse_loss: shapes must broadcast together, got [2] and [3]");
  EXPECT_EQ(message(ErrorKind::Argument, "sum", {ones({2}), Values{0.5}}),
            "sum: each item of axis must be an integer, got the float 0.5");
  EXPECT_EQ(message(ErrorKind::Argument, "exp", {}), "exp: x must be a tensor, got nothing");
}

}  // namespace
}  // namespace sampan
