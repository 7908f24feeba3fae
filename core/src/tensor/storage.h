#pragma once

#include <cstddef>
#include <cstdint>

namespace sampan {

class Backend;

/// A block of one back end's memory, shared by a tensor and its views.
class Storage {
 public:
  /// Throws MemoryError if the back end has no room. A CPU's block may be `pinned` for GPUs.
  Storage(Backend& backend, int64_t bytes, bool pinned = false);
  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// The bytes held by all storages together.
  static int64_t bytes_in_use();

  Backend& backend;
  const int64_t bytes;
  const bool pinned;
  std::byte* const data;
  /// Counts in-place writes, so that backward can tell when a value that it saved is gone.
  uint64_t version = 0;
};

}  // namespace sampan
