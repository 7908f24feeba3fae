// The processes that train together. A library that connects them registers itself here.
#pragma once

#include "backend/view.h"

namespace sampan {

enum class Reduction : uint8_t { Sum, Max, Min, Product };

/// Moves dense arrays among the processes.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// Starts to fold `x`, of float32, float64 or int64, with that of each other process, in place.
  /// Its memory must be left alone until `finish`.
  virtual void start_all_reduce(Reduction how, View x) = 0;
  /// Whatever follows this sees the results of all that were started.
  virtual void finish() = 0;
  /// Fills `out` with the `x` of each process in turn.
  virtual void all_gather(View out, View x) = 0;
  /// Replaces `x` by that of the process `source`.
  virtual void broadcast(View x, int source) = 0;
};

/// Every process makes the same calls in the same order. A call throws RuntimeError if another
/// process makes a different one, or has ended.
class Group : public Exchange {
 public:
  virtual void barrier() = 0;
  /// Moves the started exchanges on, without waiting. MPI does so only within its own calls.
  virtual void advance() = 0;

  int rank = 0, size = 1;
  /// The rank among the processes on this machine.
  int local_rank = 0;
};

/// Meets the other processes. Null in a build without MPI.
#ifdef __wasm__
inline constexpr Group& (*join_group)() = nullptr;
#else
inline Group& (*join_group)() = nullptr;
#endif

/// Connects one GPU of each process. A build with both CUDA and MPI has it.
inline Exchange& (*join_gpus)(int device, Group& group) = nullptr;

/// Null for a process that runs alone.
Group* own_group();

/// 0 for a process that runs alone.
int local_rank();

}  // namespace sampan
