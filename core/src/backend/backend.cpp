#include "backend/backend.h"

#include "backend/cpu/cpu.h"

namespace sampan {
namespace {

Backend*& chosen() {
  static Backend* backend = &cpu_backend();
  return backend;
}

}  // namespace

Backend& default_backend() { return *chosen(); }

void set_default_backend(Backend& backend) { chosen() = &backend; }

}  // namespace sampan
