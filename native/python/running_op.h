// The GIL guards all of the core's state: handles, tensors, the graph and the random generator. It
// is released only inside long kernels, and an op that could disturb one of those waits for it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "bridge/bridge.h"
#include "tensor/storage.h"

/// Runs `work`, which must not touch Python, while other threads may. A fork waits for it.
void without_gil(const std::function<void()>& work);

/// Runs an op, and gives its tensor's handle, or else 0 and the reply.
std::pair<double, sampan::Wire> run_op(sampan::Bridge& bridge, sampan::Request request,
                                       std::span<const double> words);

/// One call of an op, from its start to its end. All of this needs the GIL.
class RunningOp {
 public:
  /// Waits for the ops of other threads that conflict with this one.
  RunningOp(sampan::Bridge& bridge, size_t op, std::span<const double> words);
  ~RunningOp();
  RunningOp(const RunningOp&) = delete;
  RunningOp& operator=(const RunningOp&) = delete;

  /// The op that this thread is in, if any.
  static RunningOp* current();
  /// Whether the latest op to start, in any thread, was one of this thread's.
  static bool was_latest_here();

  /// Runs a kernel without the GIL.
  void run_unlocked(const std::function<void()>& kernel);
  /// Waits until no other op is drawing random numbers. None then does until this one has ended.
  void claim_generator();
  /// Runs Python code that the op calls, such as a hook. Ops may do anything meanwhile, as the core
  /// expects, and the code may wait for another thread.
  void run_callback(const std::function<void()>& callback);

 private:
  struct Use {
    const sampan::TensorImpl* tensor;
    std::shared_ptr<sampan::Storage> storage;
  };

  void enqueue();
  void dequeue();
  void wait_for_conflicts();
  void note(const sampan::Tensor& x);
  bool conflicts_with(const RunningOp& other) const;

  sampan::Bridge& bridge_;
  size_t op_;
  std::span<const double> words_;
  RunningOp* outer_;
  bool is_queued_ = false;
  /// Its place among the ops that have asked for the generator, or 0.
  uint64_t generator_ticket_ = 0;
  // These are found only when the op joins the queue, which a small one seldom does.
  std::vector<Use> uses_;
  bool writes_ = false, uses_graph_ = false;
};
