#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <vector>

#include "backend/gpu.h"
#include "cuda/memory.h"

namespace sampan::nv {

/// The first bad element that any kernel has met since the last wait.
struct Fault {
  /// The number of its alarm, or 0 for none.
  int alarm;
  bool is_whole;
  int64_t whole;
  double real;
};

ANYWHERE inline bool is_raised(const Fault* fault) { return fault != nullptr && fault->alarm != 0; }

/// What a kernel needs to report a bad element.
struct Alarm {
  Fault* fault;
  int number;
};

/// A library's handle, which no other thread uses until the end of the statement.
template <class Handle>
struct Borrowed {
  std::unique_lock<std::recursive_mutex> lock;
  Handle handle;

  operator Handle() const { return handle; }
};

/// One GPU. All its work is queued on one stream, so memory may be released as soon as the last
/// kernel that uses it is queued. Each kernel family is in the file of its name.
class CudaBackend final : public GpuBackend {
 public:
  explicit CudaBackend(int index);

  std::byte* allocate(size_t bytes) override;
  void release(std::byte* data, size_t bytes) override { pool_.give(data, bytes); }
  Usage usage() override { return pool_.usage(); }
  void trim() override;
  void wait() override;

  void copy(View out, View x) override;
  void commit(View out, View x) override;
  void map(const fn::Unary& f, View out, View x) override;
  void map(const fn::Binary& f, View out, View x, View y) override;
  void select(View out, View condition, View x, View y) override;
  void expect_within(View x, double low, double high, Refusal refuse) override;
  void reduce(const fn::Fold& f, View out, View x) override;
  void gemm(View out, View a, View b) override;
  bool takes(DType dtype) const override {
    return dtype == DType::Float16 || (dtype == DType::BFloat16 && generation_ >= 8);
  }

  void factor(Factoring how, View a, std::span<const View> others) override;
  void substitute(View b, View triangle, bool upper) override;
  bool swap_rows(View order, View swaps) override;

  bool conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) override;
  bool max_pool(const Slides& slides, View y, View positions, View x) override;
  void max_pool_gradient(const Slides& slides, View dx, View positions, View g) override;
  bool sum_pool(const Slides& slides, bool transposed, View x, View y) override;
  bool norm(const Normalization& n, View y, View x, View bias) override;
  bool norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                     View x) override;
  bool row_norm(const RowNormalization& n, View y, View x, View bias) override;
  bool row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias, View g,
                         View x) override;
  bool attention(const Attention& a, View out) override;
  bool attention_gradient(const Attention& a, View dquery, View dkey, View dvalue, View g) override;
  bool lstm(const Lstm& lstm, View driven) override;
  bool lstm_gradient(const Lstm& lstm, View ddriven, View dhidden, View dcell, View g) override;
  bool softmax(View y, View x, bool logarithm) override;
  bool update(const fn::Update& f, double l2, View x, View g, std::span<const View> state) override;

  void scan(const fn::Fold& f, View out, View x) override;
  bool arg_extreme(View out, View x, bool largest) override;
  void argsort(View out, View x, bool descending) override;
  bool top_k(View out, View x, bool descending) override;
  bool search_sorted(View out, View sorted, View values, bool after) override;

  void gather(View out, View x, View index, int64_t axis) override;
  void scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
               int64_t axis) override;
  bool nonzero(View out, View mask) override;

  void seed(uint64_t seed) override { seed_ = seed, drawn_ = 0; }
  RandomState random_state() override;
  void set_random_state(const RandomState& state) override { seed_ = state[0], drawn_ = state[1]; }
  void random(const Distribution& distribution, View out) override;

  // The rest is for the kernels.

  /// Also makes this the GPU that the thread's next CUDA calls go to.
  cudaStream_t stream();
  // Each library starts at its first use, which takes time and memory.
  Borrowed<cublasHandle_t> blas();
  Borrowed<cudnnHandle_t> dnn();
  Borrowed<cusolverDnHandle_t> solver();

  /// `allocate`, which throws MemoryError when there is no room.
  std::byte* reserve(size_t bytes);
  /// If a kernel raises this alarm, the next wait calls `refuse`.
  Alarm alarm(Refusal refuse);
  /// Where a kernel can see whether one before it has raised an alarm. Null if none can have.
  const Fault* possible_fault();
  /// Lets `peer` copy straight from this GPU's memory, if the two are connected.
  void share_memory_with(int peer);
  /// The next 64 random bits, for a library that has a generator of its own.
  uint64_t draw_seed();
  /// Throws unless all are in this GPU's memory. A stray address would end the whole context.
  void expect_here(std::initializer_list<View> views) const;

  /// `with_floats`, for views that must be here.
  template <class Body, class... Views>
  void floats(Body body, const Views&... views) const {
    expect_here({views...});
    with_floats(body, View(views)...);
  }

 private:
  /// The major number of its compute capability.
  int generation_ = 0;
  cudaStream_t stream_;
  DevicePool pool_;
  std::set<int> peers_;
  cublasHandle_t blas_{};
  cudnnHandle_t dnn_{};
  cusolverDnHandle_t solver_{};
  std::recursive_mutex mutex_;

  Fault* fault_;
  /// A ring, which alarms count into from 1.
  std::vector<Refusal> refusals_;
  int64_t alarms_ = 0, alarms_waited_for_ = 0;

  uint64_t seed_ = 0;
  std::atomic<uint64_t> drawn_ = 0;
};

/// The back end of a GPU, which this starts if need be.
inline CudaBackend& cuda_backend(int device) {
  return static_cast<CudaBackend&>(gpus->backend(device));
}

}  // namespace sampan::nv
