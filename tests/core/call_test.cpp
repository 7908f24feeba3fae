// The seam that calls pass, and the dialects that they carry.
#include "calls/call.h"

#include <thread>

#include "autograd/node.h"
#include "expect.h"
#include "recorded.h"

namespace sampan {
namespace {

using Names = std::vector<std::string_view>;

struct Listener : Observer {
  Value observe(const Call& call) override {
    names.push_back(call.op.name);
    return call.proceed();
  }
  Names names;
};

/// Runs each op in float64, by its schema alone.
struct Widener : Observer {
  Value observe(const Call& call) override {
    Values wide = call.arguments;
    for (size_t i = 0; i < wide.size(); ++i) {
      if (call.op.parameters[i].holds_tensors() && wide[i].as<Tensor>())
        wide[i] = call.proceed(*find_op("cast"), {wide[i], DType::Float64});
    }
    return call.proceed(call.op, wide);
  }
};

TEST(Calls, AnObserverSeesTheOutermostCallsOfItsThread) {
  const Tensor x = ones({2});
  const int before = interceptors;
  {
    Listener listener;
    mse_loss(x.exp() + 1, x);
    (*find_op("tanh"))({x});
#if !defined(__wasm__)
    std::thread([&] { sin(x); }).join();
#endif
    EXPECT_EQ(listener.names, (Names{"exp", "add", "mse_loss", "tanh"}));
  }
  EXPECT_EQ(interceptors, before);
}

TEST(Calls, AnObserverChangesWhatTheOlderOnesSee) {
  const Tensor x = ones({2});
  Listener older;
  const Widener widener;
  EXPECT_EQ(add(x, 1).dtype(), DType::Float64);
  EXPECT_EQ(older.names, (Names{"cast", "add"}));
}

TEST(Calls, ResultsAndErrorsKeepTheirTypesUnderAnObserver) {
  const Tensor x = variable({3, 1, 2});
  const Listener listener;
  const auto [values, positions] = topk(x, 2);
  EXPECT_TRUE(holds(positions, {0, 2}));
  EXPECT_EQ(shape_of(values), Shape{2});
  EXPECT_FALSE(get_grad(x).defined());
  add_hook(x, [](const Tensor& g) { return g * 2; });
  backward(sum(clip(values, {}, 2.5)));
  EXPECT_TRUE(holds(get_grad(x), {0, 0, 2}));
  const Tensor y = zeros({1});
  EXPECT_EQ(&add_(y, 1).impl(), &y.impl());
  EXPECT_THROW(sum(x, 3), ValueError);
}

TEST(Calls, ASchemaNamesTheTypes) {
  const Op& op = *find_op("topk");
  EXPECT_STREQ(op.parameters[1].name, "k");
  EXPECT_EQ(op.parameters[1].type, Type::Int);
  EXPECT_TRUE(std::ranges::equal(op.results, std::array{Type::Tensor, Type::Tensor}));
}

TEST(Calls, EachHasItsOwnDialect) {
  const Op &total = *find_op("sum"), &plus = *find_op("add");
  const Tensor x = ones({2}), counts = ones({2}, DType::Int64);
  EXPECT_EQ(total({x}, Dialect::Paddle2).tensor().shape(), Shape{1});
  EXPECT_EQ(total({x}, Dialect::PyTorch).tensor().shape(), Shape{});
  EXPECT_EQ(plus({counts, x}, Dialect::PyTorch).tensor().dtype(), DType::Float32);
  const auto message = [&](ErrorKind kind, const Op& op, const Values& with, Dialect dialect) {
    return refusal(kind, [&] { op(with, dialect); }).substr(0, 3);
  };
  EXPECT_EQ(message(ErrorKind::Type, plus, {counts, x}, Dialect::Paddle3), "add");
  EXPECT_EQ(message(ErrorKind::Value, total, {x, 1}, Dialect::Paddle3), "sum");
  EXPECT_EQ(message(ErrorKind::Index, total, {x, 1}, Dialect::PyTorch), "sum");
  EXPECT_EQ(get_dialect(), 3);
}

TEST(Calls, Paddle2KeepsAGradientOnlyWhileItsTensorIsHeld) {
  const auto twice = [](const Tensor& x) {
    return (*find_op("scale"))({x, 2}, Dialect::Paddle2).tensor();
  };
  const Tensor held = twice(variable({1}));
  Tensor dropped = twice(held);
  const Edge edge = history_of(dropped);
  const Tensor last = twice(std::exchange(dropped, {}));
  backward(last);
  EXPECT_TRUE(holds(get_grad(held), {4}));
  EXPECT_FALSE(slot_of(edge).grad.defined());
}

}  // namespace
}  // namespace sampan
