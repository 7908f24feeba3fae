#include "backend/backend.h"

#include <utility>

#include "backend/cpu/cpu.h"
#include "check.h"

namespace sampan {
namespace {

Backend*& chosen() {
  static Backend* backend = &cpu_backend();
  return backend;
}

thread_local Backend* of_thread = nullptr;

}  // namespace

Backend& default_backend() { return of_thread != nullptr ? *of_thread : *chosen(); }

void set_default_backend(Backend& backend) { chosen() = &backend; }

Backend* exchange_thread_backend(Backend* backend) { return std::exchange(of_thread, backend); }

void refuse_index(int64_t index, int64_t size) {
  fail<IndexError>("index", "the index ", index, " is out of range for an axis of size ", size);
}

}  // namespace sampan
