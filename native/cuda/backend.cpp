// A GPU's stream, libraries and faults.
#include "cuda/backend.h"

#include "cuda/pinned.h"

namespace sampan::nv {
namespace {

/// A program that gets this many alarms ahead of its GPU waits for it.
constexpr int64_t kAlarms = 4096;

cudaStream_t new_stream(int device) {
  cudaStream_t stream{};
  check(cudaSetDevice(device));
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

}  // namespace

CudaBackend::CudaBackend(int index)
    : stream_(new_stream(index)), pool_(index, stream_), refusals_(kAlarms) {
  device = index;
  check(cudaDeviceGetAttribute(&generation_, cudaDevAttrComputeCapabilityMajor, device));
  fault_ = reinterpret_cast<Fault*>(reserve(sizeof(Fault)));
  check(cudaMemsetAsync(fault_, 0, sizeof(Fault), stream_));
}

cudaStream_t CudaBackend::stream() {
  check(cudaSetDevice(device));
  return stream_;
}

std::byte* CudaBackend::allocate(size_t bytes) {
  if (std::byte* data = pool_.take(bytes)) return data;
  trim();
  return pool_.take(bytes);
}

std::byte* CudaBackend::reserve(size_t bytes) {
  std::byte* data = allocate(bytes);
  require<MemoryError>(data != nullptr, "allocate", "out of memory: a kernel needs ", bytes,
                       " bytes of gpu:", device);
  return data;
}

void CudaBackend::trim() {
  pool_.trim();
  pinned_pool().trim();
}

void CudaBackend::share_memory_with(int peer) {
  const std::lock_guard lock(mutex_);
  if (!peers_.insert(peer).second) return;
  int is_connected = 0;
  check(cudaDeviceCanAccessPeer(&is_connected, peer, device));
  if (is_connected) pool_.open_to(peer);
}

Alarm CudaBackend::alarm(Refusal refuse) {
  const std::lock_guard lock(mutex_);
  if (alarms_ - alarms_waited_for_ == kAlarms) wait();
  const int64_t place = alarms_++ % kAlarms;
  refusals_[place] = std::move(refuse);
  return {fault_, static_cast<int>(place + 1)};
}

const Fault* CudaBackend::possible_fault() {
  const std::lock_guard lock(mutex_);
  return alarms_ != alarms_waited_for_ ? fault_ : nullptr;
}

void CudaBackend::wait() {
  const std::lock_guard lock(mutex_);
  Fault fault{};
  if (std::exchange(alarms_waited_for_, alarms_) != alarms_)
    check(cudaMemcpyAsync(&fault, fault_, sizeof(Fault), cudaMemcpyDeviceToHost, stream()));
  check(cudaStreamSynchronize(stream()));
  if (fault.alarm == 0) return;
  check(cudaMemsetAsync(fault_, 0, sizeof(Fault), stream()));
  try {
    refusals_[fault.alarm - 1](fault.is_whole ? Scalar(fault.whole) : Scalar(fault.real));
  } catch (Error& error) {
    error.is_deferred = true;
    throw;
  }
}

void CudaBackend::expect_here(std::initializer_list<View> views) const {
  for (const View& view : views) {
    require(view.device == device, "kernel", "places must agree, got gpu:", device, " and ",
            view.device == kHost ? "cpu" : "another GPU");
  }
}

Borrowed<cublasHandle_t> CudaBackend::blas() {
  std::unique_lock lock(mutex_);
  if (cudaStream_t queue = stream(); blas_ == nullptr) {
    check(cublasCreate(&blas_));
    check(cublasSetStream(blas_, queue));
    // By default it may add up the parts of a long 16-bit product in 16 bits.
    check(cublasSetMathMode(blas_, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  }
  return {std::move(lock), blas_};
}

Borrowed<cudnnHandle_t> CudaBackend::dnn() {
  std::unique_lock lock(mutex_);
  if (cudaStream_t queue = stream(); dnn_ == nullptr) {
    check(cudnnCreate(&dnn_));
    check(cudnnSetStream(dnn_, queue));
  }
  return {std::move(lock), dnn_};
}

Borrowed<cusolverDnHandle_t> CudaBackend::solver() {
  std::unique_lock lock(mutex_);
  if (cudaStream_t queue = stream(); solver_ == nullptr) {
    check(cusolverDnCreate(&solver_));
    check(cusolverDnSetStream(solver_, queue));
  }
  return {std::move(lock), solver_};
}

}  // namespace sampan::nv
