#include "tensor/storage.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "backend/gpu.h"
#include "check.h"

namespace sampan {
namespace {

std::atomic<int64_t> in_use = 0;
/// Threads may load several layers from one state at once.
std::mutex sharing_mutex;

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

Storage::Storage(Backend& backend, int64_t bytes, Blank /*blank*/)
    : backend(backend), bytes(bytes), is_blank(true) {}

Storage::~Storage() {
  if (deleter_) deleter_();
  if (is_borrowed_ || is_blank || shared_) return;
  pinned ? gpus->release_pinned(data) : backend.release(data, bytes);
  in_use -= bytes;
}

bool Storage::overlaps(const Storage& other) const {
  if ((!is_borrowed_ && !other.is_borrowed_) || is_blank || other.is_blank) return this == &other;
  const std::less<> is_before;
  return this == &other ||
         (is_before(data, other.data + other.bytes) && is_before(other.data, data + bytes));
}

void Storage::share(Storage& other) {
  const std::lock_guard lock(sharing_mutex);
  if (!other.shared_) {
    other.shared_ = std::make_shared<Storage>(backend, bytes, Blank());
    other.shared_->data = other.data;
    other.shared_->is_blank = false;
  }
  shared_ = other.shared_;
  data = other.data;
  is_blank = false;
}

void Storage::own_block() {
  const std::lock_guard lock(sharing_mutex);
  if (shared_.use_count() > 1) {
    const auto own = std::make_shared<Storage>(backend, bytes);
    const Layout flat = Layout::dense({bytes});
    backend.copy({own->data, DType::UInt8, flat.shape, flat.strides, backend.device},
                 {data, DType::UInt8, flat.shape, flat.strides, backend.device});
    shared_ = own;
  }
  data = shared_->data;
  shared_->is_blank = true;
  shared_.reset();
}

int64_t Storage::bytes_in_use() { return in_use; }

}  // namespace sampan
