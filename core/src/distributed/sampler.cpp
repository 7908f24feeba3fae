#include "ops/op.h"
#include "sampan/io.h"

namespace sampan {

DistributedBatchSampler::DistributedBatchSampler(int64_t rows, int64_t batch_size,
                                                 SamplerOptions options)
    : rows_(rows), batch_size_(batch_size), options_(options) {
  constexpr std::string_view op = "DistributedBatchSampler";
  if (!options_.num_replicas) options_.num_replicas = get_world_size();
  if (!options_.rank) options_.rank = get_rank();
  require(rows > 0 && batch_size > 0, op, "the rows and the batch size must be positive, got ",
          rows, " and ", batch_size);
  require(0 <= options_.rank && options_.rank < options_.num_replicas, op, "there is no rank ",
          *options_.rank, " among ", *options_.num_replicas);
}

int64_t DistributedBatchSampler::size() const {
  const int64_t share = (rows_ - 1) / *options_.num_replicas + 1;
  return options_.drop_last ? share / batch_size_ : (share - 1) / batch_size_ + 1;
}

Tensor DistributedBatchSampler::next_epoch() {
  const OnPlace host(CPUPlace());
  const int64_t replicas = *options_.num_replicas, share = (rows_ - 1) / replicas + 1;
  Tensor order = arange(share * replicas) % rows_;
  // A seed of its own leaves the shared numbers alone, which may differ between the processes.
  if (options_.shuffle)
    order = index_select(order, argsort(uniform(order.shape(), DType::Float64, 0, 1, ++epoch_)));
  Ints mine;
  for (int64_t first = 0; first < size() * batch_size_; first += batch_size_) {
    const int64_t batch = std::min(batch_size_, share - first);
    for (int64_t i = 0; i < batch; ++i)
      mine.push_back(first * replicas + *options_.rank * batch + i);
  }
  return index_select(order, Tensor::from(mine));
}

void DistributedBatchSampler::set_epoch(int64_t epoch) {
  require(epoch >= 0, "set_epoch", "the epoch must not be negative, got ", epoch);
  epoch_ = epoch;
}

}  // namespace sampan
