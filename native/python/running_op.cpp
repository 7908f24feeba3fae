#include "running_op.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "autograd/node.h"
#include "calls/registry.h"
#include "interpreter.h"

namespace {

thread_local RunningOp* of_thread = nullptr;
/// The address of `of_thread` in the thread that last started an op.
const void* latest_thread = nullptr;

/// The ops that have let go of the GIL, in the order in which they may go on. It is never
/// destroyed, since daemon threads outlive static objects.
std::vector<RunningOp*>& queue = *new std::vector<RunningOp*>;
/// Counts the ops that have left the queue.
std::atomic<int> departures = 0;
std::atomic<int> unlocked_kernels = 0;

/// A kernel may hold the allocator's lock, and the child has none of the threads in the queue.
void prepare_for_forks() {
  const auto wait_for_kernels = [] {
    while (unlocked_kernels > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  pthread_atfork(wait_for_kernels, nullptr, [] { queue.clear(); });
}

void release_gil_during(const std::function<void()>& work) {
  PyThreadState* state = PyEval_SaveThread();
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  enter_python([&] { PyEval_RestoreThread(state); });
  if (failure) std::rethrow_exception(failure);
}

void wait_while(const std::function<bool()>& is_blocked) {
  // Once Python is ending, the ops of daemon threads never go on.
  while (is_blocked() && Py_IsInitialized()) {
    release_gil_during([seen = departures.load()] { departures.wait(seen); });
  }
}

}  // namespace

void without_gil(const std::function<void()>& work) {
  [[maybe_unused]] static const bool is_prepared = (prepare_for_forks(), true);
  struct Done {
    ~Done() { --unlocked_kernels; }
  };
  const std::function<void()> counted = [&] {
    const Done done;
    work();
  };
  ++unlocked_kernels;
  release_gil_during(counted);
}

std::pair<double, sampan::Wire> run_op(sampan::Bridge& bridge, sampan::Request request,
                                       std::span<const double> words) {
  std::pair<double, sampan::Wire> result;
  {
    const RunningOp running(bridge, request.op(), words);
    result.first = bridge.call(request, words);
    if (result.first == 0) result.second = bridge.reply();
  }
  drop_released();
  return result;
}

RunningOp::RunningOp(sampan::Bridge& bridge, size_t op, std::span<const double> words)
    : bridge_(bridge), op_(op), words_(words), outer_(of_thread) {
  if (!queue.empty()) wait_for_conflicts();
  of_thread = this;
  latest_thread = static_cast<const void*>(&of_thread);
}

RunningOp::~RunningOp() {
  if (is_queued_) dequeue();
  of_thread = outer_;
}

RunningOp* RunningOp::current() { return of_thread; }

bool RunningOp::was_latest_here() { return latest_thread == static_cast<const void*>(&of_thread); }

void RunningOp::run_unlocked(const std::function<void()>& kernel) {
  enqueue();
  without_gil(kernel);
}

void RunningOp::claim_generator() {
  static uint64_t tickets = 0;
  if (generator_ticket_ != 0) return;
  generator_ticket_ = ++tickets;
  if (queue.empty()) return;
  enqueue();
  wait_while([this] {
    return std::ranges::any_of(queue, [this](const RunningOp* other) {
      return other->generator_ticket_ != 0 && other->generator_ticket_ < generator_ticket_;
    });
  });
}

void RunningOp::run_callback(const std::function<void()>& callback) {
  if (is_queued_) dequeue();
  generator_ticket_ = 0;
  callback();
  if (!queue.empty()) wait_for_conflicts();
}

void RunningOp::enqueue() {
  if (is_queued_) return;
  uses_.clear();
  // A number that only looks like a tensor's tag and handle can at worst cause a needless wait.
  for (size_t i = 1; i < words_.size(); ++i) {
    if (words_[i - 1] != static_cast<double>(sampan::Tag::Tensor)) continue;
    if (const sampan::Tensor* x = bridge_.handles().find(words_[i])) note(*x);
  }
  const auto ops = sampan::registry();
  writes_ = op_ < ops.size() && (ops[op_].stateful || ops[op_].is_in_place());
  queue.push_back(this);
  is_queued_ = true;
}

void RunningOp::dequeue() {
  std::erase(queue, this);
  is_queued_ = false;
  ++departures;
  departures.notify_all();
}

void RunningOp::wait_for_conflicts() {
  enqueue();
  wait_while([this] {
    return std::any_of(queue.begin(), std::ranges::find(queue, this),
                       [this](const RunningOp* earlier) { return conflicts_with(*earlier); });
  });
}

void RunningOp::note(const sampan::Tensor& x) {
  const auto use = [this](const sampan::Tensor& used) {
    if (!used.defined()) return;
    const sampan::TensorImpl& impl = used.impl();
    uses_.push_back({&impl, impl.storage});
    uses_graph_ |= impl.history.node || !impl.stop_gradient;
  };
  use(x);
  use(x.impl().base);
  if (x.impl().history.node) use(slot_of(x.impl().history).grad);
}

bool RunningOp::conflicts_with(const RunningOp& other) const {
  if (!writes_ && !other.writes_) return false;
  // A backward pass changes nodes and gradients that its arguments do not name.
  if (writes_ && uses_graph_ && other.writes_ && other.uses_graph_) return true;
  return std::ranges::any_of(uses_, [&](const Use& mine) {
    return std::ranges::any_of(other.uses_, [&](const Use& theirs) {
      return mine.tensor == theirs.tensor || mine.storage->overlaps(*theirs.storage);
    });
  });
}
