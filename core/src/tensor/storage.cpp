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

Storage::~Storage() {
  pinned ? gpus->release_pinned(data) : backend.release(data, bytes);
  in_use -= bytes;
}

int64_t Storage::bytes_in_use() { return in_use; }

}  // namespace sampan
