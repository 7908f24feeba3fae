#include "bridge/handles.h"

#include <utility>

#include "check.h"

namespace sampan {

double Handles::add(Tensor tensor) {
  if (first_free_ == 0) {
    require<MemoryError>(slots_.size() < (1U << kSlotBits), "allocate", "out of memory: there are ",
                         live_, " tensors");
    slots_.emplace_back();
    first_free_ = slots_.size() - 1;
  }
  const uint32_t place = first_free_;
  Slot& slot = slots_[place];
  first_free_ = std::exchange(slot.next_free, 0);
  slot.tensor = std::move(tensor);
  ++live_;
  return static_cast<double>(uint64_t{slot.generation} << kSlotBits | place);
}

uint32_t Handles::place_of(double handle) const {
  const uint64_t bits = handle > 0 && handle < 0x1p53 ? static_cast<uint64_t>(handle) : 0;
  const uint32_t place = bits % (1U << kSlotBits);
  const bool live = place < slots_.size() && slots_[place].generation == bits >> kSlotBits;
  return live && slots_[place].tensor.defined() ? place : 0;
}

const Tensor* Handles::find(double handle) const {
  const uint32_t place = place_of(handle);
  return place != 0 ? &slots_[place].tensor : nullptr;
}

void Handles::refuse_disposed() {
  fail<RuntimeError>("Tensor", "this tensor was disposed, by dispose or at the end of its scope");
}

const Tensor& Handles::operator[](double handle) const {
  const Tensor* x = find(handle);
  if (x == nullptr) refuse_disposed();
  return *x;
}

void Handles::release(double handle) {
  const uint32_t place = place_of(handle);
  if (place == 0) return;
  Slot& slot = slots_[place];
  // The tensor dies last, since freeing its hooks runs the host, which may come back here.
  const Tensor dying = std::exchange(slot.tensor, {});
  --live_;
  // A slot whose generations are used up is retired.
  if (++slot.generation < (1U << kGenerationBits))
    slot.next_free = std::exchange(first_free_, place);
}

}  // namespace sampan
