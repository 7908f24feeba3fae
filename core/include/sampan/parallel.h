/// Training one network in several processes. `ops.h` has `all_reduce`, `all_gather`, `broadcast`,
/// `barrier`, `get_rank` and `get_world_size`, and `io.h` has `DistributedBatchSampler`.
#pragma once

#include "sampan/layer.h"

namespace sampan::nn {

struct DataParallelOptions {
  /// The most megabytes of gradients that are exchanged at once.
  double comm_buffer_size = 25;
  /// Whether a step may leave some parameters without a gradient.
  bool find_unused_parameters = false;
};

/// Wraps a layer that every process has. All start from the weights of process 0, and each backward
/// pass averages their gradients. The paths of the state stay as they are.
class DataParallel : public Layer {
 public:
  template <std::derived_from<Layer> L>
  explicit DataParallel(L layer, DataParallelOptions options = {}) : options_(options) {
    add_sublayer("", std::move(layer));
    start();
  }

  Tensor forward(const Tensor& x) override;

  /// After a forward pass with this off, gradients stay in their process and add up there.
  bool syncs = true;

 private:
  void start();

  DataParallelOptions options_;
};

}  // namespace sampan::nn
