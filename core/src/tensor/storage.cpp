#include "tensor/storage.h"

#include <atomic>
#include <utility>

#include "backend/gpu.h"
#include "check.h"

namespace sampan {
namespace {

std::atomic<int64_t> in_use = 0;

std::byte* reserve(Backend& backend, int64_t bytes, bool pinned) {
  std::byte* data = !std::in_range<ptrdiff_t>(bytes) ? nullptr
                    : pinned                         ? gpus->allocate_pinned(bytes)
                                                     : backend.allocate(bytes);
  require<MemoryError>(data != nullptr, "allocate", "out of memory: ", bytes,
                       " bytes are needed, and tensors already hold ", Storage::bytes_in_use());
  return data;
}

}  // namespace

Storage::Storage(Backend& backend, int64_t bytes, bool pinned)
    : backend(backend), bytes(bytes), pinned(pinned), data(reserve(backend, bytes, pinned)) {
  in_use += bytes;
}

Storage::Storage(Backend& backend, std::span<std::byte> memory, std::function<void()> deleter)
    : backend(backend),
      bytes(std::ssize(memory)),
      data(memory.data()),
      is_borrowed_(true),
      deleter_(std::move(deleter)) {}

Storage::~Storage() {
  if (deleter_) deleter_();
  if (is_borrowed_) return;
  pinned ? gpus->release_pinned(data) : backend.release(data, bytes);
  in_use -= bytes;
}

bool Storage::overlaps(const Storage& other) const {
  if (!is_borrowed_ && !other.is_borrowed_) return this == &other;
  const std::less<> is_before;
  return this == &other ||
         (is_before(data, other.data + other.bytes) && is_before(other.data, data + bytes));
}

int64_t Storage::bytes_in_use() { return in_use; }

}  // namespace sampan
