#include "calls/call.h"

#include "calls/arguments.h"
#include "ops/op.h"
#include "places/placement.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

thread_local Observer* newest_observer = nullptr;
/// The newest observer when the running call began. One that is made within it sees further calls.
thread_local Observer* busy_observer = nullptr;

bool is_observed() { return newest_observer != nullptr && newest_observer != busy_observer; }

/// Paddle 2 has no 0-D tensors, and a program can read the gradient of any tensor that it holds.
void to_paddle2(Value& result) {
  if (auto* items = std::get_if<Values>(&result.held)) {
    for (Value& item : *items) to_paddle2(item);
  } else if (auto* x = std::get_if<Tensor>(&result.held)) {
    if (x->ndim() == 0) {
      const bool stopped = stop_gradient(*x);
      const GradMode mode(stopped ? is_grad_enabled() : !is_leaf(*x));
      *x = reshape(*x, {1});
      set_stop_gradient(*x, stopped);
    }
    if (!is_leaf(*x)) retain_grads(*x);
  }
}

}  // namespace

Observer::Observer() : older_(std::exchange(newest_observer, this)) { ++interceptors; }

Observer::~Observer() {
  Observer** link = &newest_observer;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
  --interceptors;
}

void report_read(const Tensor& x) {
  if (is_observed()) (*std::ranges::find(registry(), "readable", &Op::name))({x});
}

Value Call::intercept() const {
  if (!is_observed()) return place();
  struct Extent {
    Observer* outer = std::exchange(busy_observer, newest_observer);
    ~Extent() { busy_observer = outer; }
  } const extent;
  return Call{op, arguments, dialect, newest_observer}.proceed();
}

Value Call::proceed(const Op& other, const Values& with) const {
  if (next == nullptr) return Call{other, with, dialect}.place();
  return next->observe({other, with, dialect, next->older_});
}

Value Call::place() const {
  if (!gpu_in_use) return run(arguments);
  Placement placement(op, arguments);
  Value result = run(placement.arguments());
  placement.write_back();
  return result;
}

Value Call::run(const Values& placed) const {
  const InDialect in_dialect(dialect ? *dialect : call_dialect());
  Value result = op.run(Arguments(op, placed));
  if (dialect == Dialect::Paddle2) to_paddle2(result);
  return result;
}

}  // namespace sampan
