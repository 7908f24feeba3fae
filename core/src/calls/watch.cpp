// Lets a host watch its own calls, as the notebook does for its pictures.
#include <map>

#include "calls/call.h"
#include "ops/op.h"

namespace sampan {
namespace {

bool has_tensor(const Value& value) {
  const auto* items = value.as<Values>();
  return items != nullptr ? std::ranges::any_of(*items, has_tensor) : value.as<Tensor>() != nullptr;
}

class Watcher final : public Observer {
 public:
  explicit Watcher(Callback report) : report_(std::move(report)) {}

  Value observe(const Call& call) override {
    const bool only_inspects = !call.op.results.empty() && call.op.results[0] > Type::Tensors;
    if (only_inspects || std::ranges::none_of(call.arguments, has_tensor)) return call.proceed();
    // A copy, since the host may stop watching at any point from here on.
    const Callback report = report_;
    const int64_t number = &call.op - registry().data();
    if (call.op.is_in_place()) report({number, call.arguments});
    Value result = call.proceed();
    report({number, call.arguments, result});
    return result;
  }

 private:
  Callback report_;
};

/// The tensors that have been given an id.
auto& identified_tensors() {
  static std::map<int64_t, std::weak_ptr<TensorImpl>> tensors;
  return tensors;
}

}  // namespace

/// Calls `report(op number, arguments, result)` after each op of this thread that takes tensors,
/// and makes or changes some. An op that works in place is also reported beforehand, with no
/// result. Without `report`, it stops that.
/// @op state internal
void watch_calls(const Callback& report /* = {} */) {
  thread_local Watcher* watcher = nullptr;
  delete std::exchange(watcher, nullptr);
  if (report) watcher = new Watcher(report);
}

/// A number that stands for this tensor alone, through whichever handle it is reached.
/// @op state internal
int64_t tensor_id(const Tensor& x) {
  static int64_t last_id = 0;
  if (x.impl().id != 0) return x.impl().id;
  if (++last_id % 1024 == 0)
    std::erase_if(identified_tensors(), [](const auto& entry) { return entry.second.expired(); });
  identified_tensors()[last_id] = x.weak_impl();
  return x.impl().id = last_id;
}

/// The tensor with that number, if it is still alive.
/// @op state internal
OptionalTensor tensor_with_id(int64_t id) {
  const auto found = identified_tensors().find(id);
  return found == identified_tensors().end() ? Tensor() : Tensor(found->second.lock());
}

}  // namespace sampan
