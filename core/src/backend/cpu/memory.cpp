// Training asks for the same sizes step after step, and the system would map and clear the large
// ones anew each time. So a freed block waits for the next request of just its size.
#include "backend/cpu/memory.h"

#ifdef __linux__
#include <sys/mman.h>
#include <sys/sysinfo.h>
#endif

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

namespace sampan {
namespace {

constexpr size_t kLine = 64, kMiB = 1 << 20;
/// WebAssembly's own heap never gives memory back, so there only small blocks gain from waiting.
constexpr size_t kMostIdle = sizeof(void*) == 4 ? 4 * kMiB : 1024 * kMiB;

#ifdef __EMSCRIPTEN__
// Its `aligned_alloc` looks for more room than it keeps. A freed block between two small ones could
// then never serve the next request of its size, and the heap would grow without end.
void* from_system(size_t bytes) {
  if (bytes > SIZE_MAX - kLine) return nullptr;
  auto* start = static_cast<std::byte*>(std::malloc(bytes + kLine));
  if (start == nullptr) return nullptr;
  const size_t offset = kLine - reinterpret_cast<uintptr_t>(start) % kLine;
  start[offset - 1] = static_cast<std::byte>(offset);
  return start + offset;
}

void to_system(void* block) {
  auto* aligned = static_cast<std::byte*>(block);
  std::free(aligned - static_cast<size_t>(aligned[-1]));
}
#else
void* from_system(size_t bytes) {
#ifdef __linux__
  // A system that overcommits grants any size, and kills the process that goes on to use it.
  if (struct sysinfo machine{}; bytes > 1024 * kMiB && sysinfo(&machine) == 0 &&
                                bytes / machine.mem_unit > machine.totalram + machine.totalswap)
    return nullptr;
#endif
#ifdef MADV_HUGEPAGE
  // Huge pages make page faults fewer, and strided access cheaper.
  if (constexpr size_t kHugePage = 2 * kMiB; bytes >= 2 * kHugePage) {
    void* block = nullptr;
    if (posix_memalign(&block, kHugePage, bytes) == 0) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
  }
#endif
  return std::aligned_alloc(kLine, bytes);
}

void to_system(void* block) { std::free(block); }
#endif

/// A mutex would cost as much as the rest of an allocation.
class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

class Cache {
 public:
  std::byte* take(size_t bytes) {
    const std::lock_guard lock(lock_);
    void* block = nullptr;
    if (Shelf& shelf = shelf_for(bytes); shelf.first != nullptr && shelf.bytes == bytes) {
      block = std::exchange(shelf.first, shelf.first->next);
      idle_ -= bytes;
    } else {
      // Sizes that never come again must not pile up.
      if (idle_ > 2 * peak_ + 4 * kMiB) empty();
      block = from_system(bytes);
      if (block == nullptr) {
        empty();
        if (free_idle_objects != nullptr) free_idle_objects();
        block = from_system(bytes);
      }
      if (block == nullptr) return nullptr;
    }
    peak_ = std::max(peak_, taken_ += bytes);
    return static_cast<std::byte*>(block);
  }

  void give(std::byte* block, size_t bytes) {
    const std::lock_guard lock(lock_);
    taken_ -= bytes;
    Shelf& shelf = shelf_for(bytes);
    if (bytes > kMostIdle - idle_ || (shelf.first != nullptr && shelf.bytes != bytes))
      return to_system(block);
    shelf = {bytes, new (block) Idle{shelf.first}};
    idle_ += bytes;
  }

  void trim() {
    const std::lock_guard lock(lock_);
    empty();
  }

 private:
  struct Idle {
    Idle* next;
  };
  /// Idle blocks of one size.
  struct Shelf {
    size_t bytes;
    Idle* first;
  };

  Shelf& shelf_for(size_t bytes) { return shelves_[bytes / kLine % std::size(shelves_)]; }

  void empty() {
    for (Shelf& shelf : shelves_) {
      while (shelf.first != nullptr) to_system(std::exchange(shelf.first, shelf.first->next));
    }
    idle_ = 0, peak_ = taken_;
  }

  SpinLock lock_;
  /// A prime number of them, so that powers of two do not meet.
  Shelf shelves_[2039] = {};
  /// `peak_` is the most that was taken at once since the shelves were last emptied.
  size_t idle_ = 0, taken_ = 0, peak_ = 0;
};

constinit Cache cache;

size_t whole_lines(size_t bytes) { return (std::max<size_t>(bytes, 1) + kLine - 1) & -kLine; }

}  // namespace

void free_idle_blocks() { cache.trim(); }

// AddressSanitizer is told of the padding and of idle blocks, which to it would both be in use.
std::byte* take_block(size_t bytes) {
  std::byte* block = cache.take(whole_lines(bytes));
  if (block == nullptr) return nullptr;
  ASAN_POISON_MEMORY_REGION(block, whole_lines(bytes));
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  return block;
}

void give_block(std::byte* block, size_t bytes) {
  ASAN_POISON_MEMORY_REGION(block, bytes);
  ASAN_UNPOISON_MEMORY_REGION(block, sizeof(void*));
  cache.give(block, whole_lines(bytes));
}

}  // namespace sampan
