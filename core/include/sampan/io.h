#pragma once

#include <iterator>

#include "sampan/tensor.h"

namespace sampan {

struct LoaderOptions {
  int64_t batch_size = 1;
  /// Whether each pass takes a new order, which follows from `seed`.
  bool shuffle = false;
  /// Whether to leave out a last batch that is smaller than the others.
  bool drop_last = false;
};

struct SamplerOptions {
  /// The number of processes, and which of them this is. By default, those of the running job.
  std::optional<int64_t> num_replicas, rank;
  /// Whether each epoch takes a new order, which follows from its number alone.
  bool shuffle = false;
  bool drop_last = false;
};

/// One process's batches. Each step of the job takes the next rows, and cuts them into equal
/// shares. The first rows come round again where the last step would not divide evenly.
class DistributedBatchSampler {
 public:
  DistributedBatchSampler(int64_t rows, int64_t batch_size, SamplerOptions options = {});

  int64_t rows() const { return rows_; }
  int64_t batch_size() const { return batch_size_; }
  /// The number of batches in an epoch.
  int64_t size() const;

  /// The numbers of this process's rows, batch after batch.
  Tensor next_epoch();
  /// Chooses the epoch that comes next, to resume a job.
  void set_epoch(int64_t epoch);

 private:
  int64_t rows_, batch_size_, epoch_ = 0;
  SamplerOptions options_;
};

/// Batches of rows, taken from several tensors in step: `for (const Tensors& batch : loader)`.
class DataLoader {
 public:
  explicit DataLoader(Tensors tensors, LoaderOptions options = {});
  /// Each pass is the next epoch of `sampler`, which must outlive the loader.
  DataLoader(Tensors tensors, DistributedBatchSampler& sampler);

  /// The number of batches in a pass.
  int64_t size() const { return size_; }

  struct Pass {
    Tensors operator*() const;
    void operator++() { ++batch; }
    bool operator==(std::default_sentinel_t /*end*/) const { return batch >= loader->size(); }

    const DataLoader* loader;
    Tensor order;
    int64_t batch = 0;
  };

  Pass begin() const;
  static std::default_sentinel_t end() { return {}; }

 private:
  Tensors tensors_;
  LoaderOptions options_;
  int64_t size_;
  DistributedBatchSampler* sampler_ = nullptr;
};

}  // namespace sampan
