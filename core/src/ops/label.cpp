// Other encodings of class labels.
#include "ops/op.h"

namespace sampan {

/// A float32 tensor with a new last axis that is 1 at each label and 0 elsewhere. By default there
/// are just enough classes for the largest label.
/// @op in=nn.functional
Tensor one_hot(const Tensor& x, int64_t num_classes /* = -1 */) {
  require(num_classes >= 0 || (num_classes == -1 && x.size() > 0), "one_hot",
          "num_classes must not be negative, nor left out when there are no labels, got ",
          num_classes);
  // Ranges are checked in doubles, which are exact up to here.
  constexpr int64_t kMostClasses = int64_t{1} << 53;
  const Tensor labels =
      index_within("one_hot", x, 0, num_classes == -1 ? kMostClasses : num_classes);
  Shape shape = x.shape();
  shape.push_back(num_classes == -1 ? item(max(labels)).integer() + 1 : num_classes);
  return scatter_along(zeros(shape, DType::Float32), unsqueeze(labels, -1), ones({}), x.ndim());
}

/// Labels counted from the start of one of `nshards` equal ranges of [0, index_num). Those outside
/// that range become `ignore_value`.
/// @op method
Tensor shard_index(const Tensor& input, int64_t index_num, int64_t nshards, int64_t shard_id,
                   int64_t ignore_value /* = -1 */) {
  require(input.ndim() >= 2 && input.shape(-1) == 1, "shard_index",
          "the labels must be a column, got the shape ", input.shape());
  require(index_num > 0, "shard_index", "index_num must be positive, got ", index_num);
  require(0 <= shard_id && shard_id < nshards, "shard_index", "shard_id must be in [0, ", nshards,
          "), got ", shard_id);
  const Tensor labels = index_within("shard_index", input, 0, index_num);
  const int64_t size = (index_num - 1) / nshards + 1;
  return astype(where(floor_divide(labels, size) == shard_id, labels % size, ignore_value),
                input.dtype());
}

}  // namespace sampan
