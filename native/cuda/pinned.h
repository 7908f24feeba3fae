#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "cuda/backend.h"

namespace sampan::nv {

/// Pinned memory. Blocks are kept, since pinning is slow and unpinning waits for every GPU. One
/// that is given back is not handed out again before the last copy that touches it is done.
class PinnedPool {
 public:
  /// Returns null when there is no room.
  std::byte* take(size_t bytes);
  void give(std::byte* block);
  /// Unpins the blocks that have been given back.
  void trim();

  /// Whether `address` lies in a block.
  bool holds(std::byte* address);
  /// Notes that `gpu` has just queued a copy that reads or `writes` the block around `address`.
  void note_copy(std::byte* address, CudaBackend& gpu, bool writes);
  void settle(std::byte* block);

 private:
  struct Block {
    size_t bytes;
    cudaEvent_t copied = nullptr;
    /// The GPU that is writing it, whose faults a reader must hear of.
    CudaBackend* writer = nullptr;
  };

  Block* around(std::byte* address);

  std::recursive_mutex mutex_;
  std::map<std::byte*, Block> blocks_;
  /// By size, and oldest first.
  std::map<size_t, std::deque<std::byte*>> idle_;
};

PinnedPool& pinned_pool();

}  // namespace sampan::nv
