// A small op makes a dozen small objects, and Emscripten's malloc, which takes a lock, would be a
// good part of its time. So each thread keeps some freed ones of each size.
#include <malloc.h>

#include <cstdlib>
#include <new>
#include <utility>

#include "backend/cpu/memory.h"

namespace {

constexpr size_t kStep = 8, kSizes = 40, kMostIdle = 256;

struct Idle {
  Idle* next;
};
/// Shelf `i` has blocks of at least `i * kStep` bytes.
constinit thread_local struct {
  Idle* first;
  size_t count;
} shelves[kSizes] = {};

void empty_shelves() {
  for (auto& [first, count] : shelves) {
    for (; count > 0; --count) std::free(std::exchange(first, first->next));
  }
}

[[gnu::constructor]] void offer_shelves() { sampan::free_idle_objects = empty_shelves; }

}  // namespace

void* operator new(size_t bytes) {
  if (bytes < (kSizes - 1) * kStep) {
    const size_t steps = bytes / kStep + 1;
    if (auto& shelf = shelves[steps]; shelf.first != nullptr) {
      --shelf.count;
      return std::exchange(shelf.first, shelf.first->next);
    }
    bytes = steps * kStep;
  }
  if (void* block = std::malloc(bytes)) return block;
  empty_shelves();
  sampan::free_idle_blocks();
  if (void* block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  const size_t steps = malloc_usable_size(block) / kStep;
  if (steps == 0 || steps >= kSizes || shelves[steps].count == kMostIdle) return std::free(block);
  ++shelves[steps].count;
  shelves[steps].first = new (block) Idle{shelves[steps].first};
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }
