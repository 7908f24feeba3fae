#include "backend/backend.h"

#include "backend/cpu/cpu.h"

namespace sampan {
namespace {

Backend*& chosen() {
  // Never destroyed, since a tensor of static duration may be released after it would have been.
  static Backend* backend = new CpuBackend;
  return backend;
}

}  // namespace

Backend& default_backend() { return *chosen(); }

void set_default_backend(Backend& backend) { chosen() = &backend; }

}  // namespace sampan
