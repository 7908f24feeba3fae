#include "places/places.h"

#include <charconv>
#include "calls/call.h"

#include "backend/cpu/cpu.h"
#include "distributed/group.h"
#include "ops/op.h"

namespace sampan {
namespace {

#ifdef __wasm__
constexpr const char* kNoGpus = R"(no GPU is enabled; await enable() from "sampan/webgpu")";
#else
constexpr const char* kNoGpus = "this build has no GPU back end; build it with -DSAMPAN_CUDA=ON";
#endif

std::optional<int> chosen_gpu;

Backend& default_for(Place place) {
  require(place.kind != Place::Pinned, "set_device", "pinned memory cannot be the default place");
  return backend_at(place);
}

Tensor copy_on(const Tensor& x, Backend& backend, bool pinned) {
  const Tensor copy = allocate("to", x.shape(), x.dtype(), backend, pinned);
  copy_elements(copy, x);
  // The engine brings the gradient back.
  return record("to", copy).wrt(x, unchanged);
}

}  // namespace

Place Place::named(std::string_view name) {
  if (name == "cpu") return CPUPlace();
  if (name == "gpu_pinned") return CUDAPinnedPlace();
  if (name == "gpu") return CUDAPlace(own_gpu());
  int index = -1;
  const char* end = name.data() + name.size();
  require(name.starts_with("gpu:") && std::from_chars(name.data() + 4, end, index).ptr == end &&
              index >= 0,
          "Place", "there is no device \"", name, R"("; give "cpu", "gpu" or "gpu:N")");
  return CUDAPlace(index);
}

std::string Place::name() const {
  return kind == Gpu ? sentence({"gpu:", index}) : kind == Pinned ? "gpu_pinned" : "cpu";
}

int own_gpu() {
  if (chosen_gpu) return *chosen_gpu;
  return local_rank() % std::max<int>(device_count(), 1);
}

Backend& backend_at(Place place) {
  if (place.kind == Place::Cpu) return cpu_backend();
  require<RuntimeError>(gpus != nullptr, place.name(), kNoGpus);
  Backend& gpu = gpus->backend(place.kind == Place::Gpu ? place.index : own_gpu());
  if (!gpu_in_use && !gpu_in_use.exchange(true)) ++interceptors;
  return place.kind == Place::Gpu ? gpu : cpu_backend();
}

Tensor brought(const Tensor& x, Backend& backend) {
  return is_at(x, backend) ? x : copy_on(x, backend, false);
}

void set_device(Place place) {
  set_default_backend(default_for(place));
  if (place.kind == Place::Gpu) chosen_gpu = place.index;
}

Place get_device() { return place_for(default_backend()); }

OnPlace::OnPlace(Place place) : before_(exchange_thread_backend(&default_for(place))) {}

OnPlace::~OnPlace() { exchange_thread_backend(before_); }

Place Tensor::place() const {
  return impl().storage->pinned ? CUDAPinnedPlace() : place_for(backend_of(*this));
}

Tensor Tensor::to(Place place, bool blocking) const {
  if (place == this->place()) return *this;
  Tensor copy = copy_on(*this, backend_at(place), place.kind == Place::Pinned);
  for (const Storage* storage : {impl().storage.get(), copy.impl().storage.get()}) {
    if (blocking && storage->pinned) gpus->settle(storage->data);
  }
  return copy;
}

}  // namespace sampan
