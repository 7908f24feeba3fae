// Each op's recorded calls with one argument spoiled. Any result or Error will do; a crash, a hang
// or another exception will not. SAMPAN_TRACE=1 names each call before it runs.
#include <cstdlib>
#include <iostream>
#include <map>

#include "expect.h"
#include "recorded.h"

namespace sampan {
namespace {

constexpr int64_t kHuge = int64_t{1} << 56, kLargest = std::numeric_limits<int64_t>::max();

Values spoiled(const Value& argument) {
  if (const auto* x = argument.as<Tensor>()) {
    Values others;
    for (const Shape& shape :
         {Shape{}, {0}, {1}, {5}, {0, 3}, {3, 0}, {2, 2}, {2, 0, 0}, {1, 2, 1, 3}}) {
      others.emplace_back(ones(shape, x->dtype()));
    }
    using enum DType;
    for (const DType dtype : {Bool, UInt8, Int64, Float16, Complex64})
      others.emplace_back(cast(*x, dtype));
    others.emplace_back(full_like(*x, is_inexact(x->dtype()) ? Scalar(std::nan("")) : kHuge));
    others.emplace_back(full_like(*x, is_inexact(x->dtype()) ? Scalar(-HUGE_VAL) : -9));
    return others;
  }
  Values others{0, -1, 9, -9, kHuge, kLargest, -kLargest - 1, std::nan(""), -HUGE_VAL, None(), "?"};
  others.emplace_back(Values());
  if (const auto* items = argument.as<Values>(); items && !items->empty()) {
    for (const Value& last : spoiled(items->back())) {
      Values changed = *items;
      changed.back() = last;
      others.emplace_back(changed);
    }
  }
  return others;
}

Value copy_of(const Value& value) {
  if (const auto* x = value.as<Tensor>()) return clone(to_tensor(*x, {}, !is_inexact(x->dtype())));
  if (!value.as<Values>()) return value;
  Values items;
  for (const Value& item : *value.as<Values>()) items.push_back(copy_of(item));
  return items;
}

void run_backward(const Value& result) {
  if (const auto* y = result.as<Tensor>()) y->backward({}, true);
  if (const auto* items = result.as<Values>()) {
    for (const Value& item : *items) run_backward(item);
  }
}

TEST(BadArguments, GiveAResultOrAnError) {
  const bool trace = std::getenv("SAMPAN_TRACE") != nullptr;
  std::map<const Op*, int> seen;
  for (const RecordedCase& c : recorded_cases()) {
    // Ever fewer of an op's later cases, which mostly repeat its first ones in other dtypes.
    if (const int nth = seen[c.op]++; (nth & (nth - 1)) != 0) continue;
    for (size_t position = 0; position < c.arguments.size(); ++position) {
      for (const Value& bad : spoiled(c.arguments[position])) {
        const auto call = [&] {
          return std::string(c.op->name) + " at " + c.origin + ", argument " +
                 std::to_string(position) + " = " + describe(bad);
        };
        if (trace) std::cerr << call() << '\n';
        Values arguments = c.arguments;
        arguments[position] = bad;
        try {
          run_backward((*c.op)(*copy_of(arguments).as<Values>()));
        } catch (const Error& error) {
          EXPECT_NE(error.kind(), ErrorKind::System) << call() << " threw " << error.what();
        } catch (const std::exception& error) {
          ADD_FAILURE() << call() << " threw " << error.what();
        }
      }
    }
  }
}

}  // namespace
}  // namespace sampan
