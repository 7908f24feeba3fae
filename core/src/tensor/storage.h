#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace sampan {

class Backend;
class Tensor;

/// A second copy of a storage's elements, in a memory that the core cannot address. That copy is
/// the one that counts.
class Mirror {
 public:
  virtual ~Mirror() = default;
  /// Fetches the elements of `x`, before a kernel uses them.
  virtual void pull(const Tensor& x) const = 0;
  /// Sends the elements of `x`, after a kernel has written them.
  virtual void push(const Tensor& x) const = 0;
};

/// A block of one back end's memory, shared by a tensor and its views.
class Storage {
 public:
  /// Throws MemoryError if the back end has no room. A CPU's block may be `pinned` for GPUs.
  Storage(Backend& backend, int64_t bytes, bool pinned = false);
  /// Borrows `memory`, and calls `deleter`, if there is one, when it is done with it.
  Storage(Backend& backend, std::span<std::byte> memory, std::function<void()> deleter);
  /// Has no memory until it is given some by `share`.
  struct Blank {};
  Storage(Backend& backend, int64_t bytes, Blank blank);
  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// The bytes held by all storages together. Borrowed ones do not count.
  static int64_t bytes_in_use();

  /// Two storages can borrow the same memory, and one can borrow that of another.
  bool overlaps(const Storage& other) const;

  /// Whether all writes to the block go through `begin_write`, so that others may `share` it.
  bool is_shareable() const { return !is_blank && !is_borrowed_ && !pinned && !mirror && !is_lent; }
  /// Gives a blank storage the elements of `other`. They have one block until either is written.
  void share(Storage& other);
  /// Makes the block this storage's alone, by a copy if another still shares it.
  void unshare() {
    if (shared_) own_block();
  }

  Backend& backend;
  const int64_t bytes;
  const bool pinned = false;
  std::byte* data = nullptr;
  bool is_blank = false;
  /// Whether its address has been given out, so that code outside the core may use the block.
  bool is_lent = false;
  bool read_only = false;
  /// Counts in-place writes, so that backward can tell when a value that it saved is gone.
  uint64_t version = 0;
  std::unique_ptr<Mirror> mirror;

 private:
  void own_block();

  /// The owner of `data`, while storages share it.
  std::shared_ptr<Storage> shared_;
  bool is_borrowed_ = false;
  std::function<void()> deleter_;
};

}  // namespace sampan
