#pragma once

#include <cstdint>
#include <vector>

#include "sampan/tensor.h"

namespace sampan {

/// The tensors that a host holds, by number. A handle is a slot and that slot's generation, so one
/// that was released can never reach another tensor. It is positive, and exact as a double.
class Handles {
 public:
  double add(Tensor tensor);
  /// Throws if the handle was released.
  const Tensor& operator[](double handle) const;
  /// Null if the handle was released.
  const Tensor* find(double handle) const;
  [[noreturn]] static void refuse_disposed();
  /// Does nothing if the handle was released already.
  void release(double handle);
  size_t size() const { return live_; }

 private:
  static constexpr int kSlotBits = 26, kGenerationBits = 53 - kSlotBits;
  struct Slot {
    Tensor tensor;
    uint32_t generation = 1;
    uint32_t next_free = 0;
  };

  /// The slot of a live handle, or 0, which is never used.
  uint32_t place_of(double handle) const;

  std::vector<Slot> slots_{1};
  uint32_t first_free_ = 0;
  size_t live_ = 0;
};

}  // namespace sampan
