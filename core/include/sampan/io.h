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

/// Batches of rows, taken from several tensors in step: `for (const Tensors& batch : loader)`.
class DataLoader {
 public:
  explicit DataLoader(Tensors tensors, LoaderOptions options = {});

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
};

}  // namespace sampan
