// The processes that train together. A library that connects them registers itself here.
#pragma once

#include <functional>

#include "backend/view.h"

namespace sampan {

enum class Reduction : uint8_t { Sum, Max, Min, Product };

/// Moves dense arrays among the processes.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// Folds `x`, of float32, float64 or int64, with that of each other process, in place.
  virtual void all_reduce(Reduction how, View x) = 0;
  /// Replaces `x` by that of the process `source`.
  virtual void broadcast(View x, int source) = 0;
};

/// Every process makes the same calls in the same order. A call throws RuntimeError if another
/// process makes a different one, or has ended.
class Group : public Exchange {
 public:
  virtual void barrier() = 0;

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

/// Gives every process the bytes that the first one has.
using FromFirst = std::function<void(void* data, int bytes)>;
/// Connects one GPU of each process. A build with both CUDA and MPI has it.
inline Exchange& (*join_gpus)(int device, const Group& group,
                              const FromFirst& from_first) = nullptr;

/// 0 for a process that runs alone.
int local_rank();

}  // namespace sampan
