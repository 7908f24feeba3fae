// The memory of tensors on a CPU, and of the kernels' working space.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace sampan {

/// A block that starts on a cache line, or null if there is no room.
std::byte* take_block(size_t bytes);
void give_block(std::byte* block, size_t bytes);

/// Frees the idle blocks. Scattered over a 32-bit heap, a few can keep a large one from fitting.
void free_idle_blocks();
/// For a program that keeps idle memory of its own. It is called when a block cannot be had.
inline void (*free_idle_objects)() = nullptr;

/// An array whose elements are not yet written.
template <class T>
class Scratch {
 public:
  explicit Scratch(size_t size) : bytes_(size * sizeof(T)) {
    if (size <= SIZE_MAX / 2 / sizeof(T)) block_ = take_block(bytes_);
    if (block_ == nullptr) throw std::bad_alloc();
  }
  ~Scratch() { give_block(block_, bytes_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  T* data() const { return reinterpret_cast<T*>(block_); }

 private:
  size_t bytes_;
  std::byte* block_ = nullptr;
};

}  // namespace sampan
