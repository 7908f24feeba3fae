// The seam that every public call of an op passes: first this thread's observers, newest first,
// then placement, and then the op. Ops call each other directly, so only the outermost is seen.
#pragma once

#include <atomic>

#include "calls/registry.h"

namespace sampan {

class Observer;

/// Counts the observers of all threads, and placement once a GPU is in use.
inline std::atomic<int> interceptors = 0;

/// Unless this holds, a C++ program's call goes straight to the op.
inline bool is_intercepted() { return interceptors.load(std::memory_order_relaxed) != 0; }

/// Shows the observers that a C++ program reads the elements of `x`, as a call of `readable`.
void report_read(const Tensor& x);

struct Call {
  const Op& op;
  const Values& arguments;
  /// A host always names one. C++ names none: it follows `set_dialect`, but keeps 0-D results.
  std::optional<Dialect> dialect;
  /// The observer that is to see it next.
  Observer* next = nullptr;

  Value start() const { return is_intercepted() ? intercept() : run(arguments); }
  /// For an observer: hands the call on, and gives its result.
  Value proceed() const { return proceed(op, arguments); }
  /// Hands on another call in its place or beside it, such as the cast of an argument.
  Value proceed(const Op& other, const Values& with) const;

 private:
  Value intercept() const;
  Value place() const;
  Value run(const Values& placed) const;
};

/// Sees the calls of the thread that makes it, for as long as it lives. It must end in that thread.
class Observer {
 public:
  Observer();
  virtual ~Observer();
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  /// Gives the call's result, usually from `call.proceed()`. Ops that it calls go unobserved.
  virtual Value observe(const Call& call) = 0;

 private:
  friend struct Call;
  Observer* older_;
};

}  // namespace sampan
