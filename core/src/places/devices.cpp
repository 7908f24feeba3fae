// What programs ask of the devices. Hosts know a place by its name.
#include "ops/op.h"
#include "places/places.h"

namespace sampan {
namespace {

GpuBackend* gpu_named(const std::string& place) {
  return as_gpu(place.empty() ? default_backend() : backend_at(Place::named(place)));
}

}  // namespace

/// The number of GPUs that this program can use.
/// @op state internal
int64_t device_count() { return gpus != nullptr ? gpus->count() : 0; }

/// The versions of CUDA and of cuDNN in this build, if it has them.
/// @op state internal
Value cuda_versions() {
  if (gpus == nullptr) return None();
  const auto [cuda, cudnn] = gpus->versions();
  return cuda.empty() ? Value() : Value{cuda, cudnn};
}

/// Waits for the work that is queued at `place`, or at the default one, and throws what it met.
/// @op state internal
void synchronize(const std::string& place /* = {} */) {
  if (GpuBackend* gpu = gpu_named(place)) gpu->wait();
}

/// The bytes of a GPU that tensors hold, and those that its pool holds.
/// @op state internal
Ints gpu_memory(const std::string& place /* = {} */) {
  GpuBackend* gpu = gpu_named(place);
  const auto [allocated, reserved] = gpu != nullptr ? gpu->usage() : GpuBackend::Usage{};
  return {allocated, reserved};
}

/// Whether this process's GPU multiplies bfloat16 as it is.
/// @op state internal
bool gpu_has_bfloat16() {
  return gpus != nullptr && gpus->count() > 0 && gpu_named("gpu")->takes(DType::BFloat16);
}

/// Gives back the memory of a GPU that no tensor holds.
/// @op state internal
void empty_cache(const std::string& place /* = {} */) {
  if (GpuBackend* gpu = gpu_named(place)) gpu->trim();
}

/// Sets whether a GPU may round float32 factors to TF32, which has 10 bits of mantissa.
/// @op state internal
void allow_tf32(bool in_products /* = false */, bool in_convolutions /* = true */) {
  if (gpus != nullptr) gpus->tf32_in_products = in_products;
  if (gpus != nullptr) gpus->tf32_in_convolutions = in_convolutions;
}

/// The name of the place of `x`, or of the default place.
/// @op state internal
std::string place_name(const Tensor& x /* = {} */) {
  return (x.defined() ? x.place() : get_device()).name();
}

/// `set_device`, for a host.
/// @op state internal
void set_default_place(const std::string& place) { set_device(place); }

/// Gives this thread a default place of its own, or with "" none. Returns the one that it had.
/// @op state internal
std::string exchange_thread_place(const std::string& place) {
  const Backend* before =
      exchange_thread_backend(place.empty() ? nullptr : &backend_at(Place::named(place)));
  return before == nullptr ? "" : place_for(*before).name();
}

/// `Tensor::to`, for a host.
/// @op state internal
Tensor to_place(const Tensor& x, const std::string& place, bool blocking /* = true */) {
  return x.to(Place::named(place), blocking);
}

}  // namespace sampan
