#include "ops/op.h"
#include "places/places.h"
#include "sampan/io.h"

namespace sampan {

/// How many batches the rows of `tensors` make.
/// @op state internal
int64_t count_batches(const Tensors& tensors, int64_t batch_size, bool drop_last) {
  require(batch_size > 0, "DataLoader", "the batch size must be positive, got ", batch_size);
  require(!tensors.empty(), "DataLoader", "the list of tensors is empty");
  for (const Tensor& x : tensors) {
    require(x.ndim() > 0 && x.shape(0) == tensors[0].shape(0), "DataLoader",
            "the tensors must have equally many rows, got the shapes ", tensors[0].shape(), " and ",
            x.shape());
  }
  const int64_t rows = tensors[0].shape(0);
  return rows / batch_size + (rows % batch_size > 0 && !drop_last ? 1 : 0);
}

/// One batch of each tensor, whose rows are visited in `order`.
/// @op state internal
Tensors take_batch(const Tensors& tensors, const Tensor& order, int64_t batch, int64_t batch_size) {
  require<IndexError>(0 <= batch && batch < count_batches({order}, batch_size, false), "DataLoader",
                      "there is no batch ", batch);
  const int64_t first = batch * batch_size;
  const Tensor rows = narrow(order, 0, first, std::min(batch_size, order.size() - first));
  Tensors parts;
  for (const Tensor& x : tensors) {
    const OnBackend there(backend_of(x));
    parts.push_back(index_select(x, brought(rows, backend_of(x))));
  }
  return parts;
}

DataLoader::DataLoader(Tensors tensors, LoaderOptions options)
    : tensors_(std::move(tensors)),
      options_(options),
      size_(count_batches(tensors_, options.batch_size, options.drop_last)) {}

DataLoader::DataLoader(Tensors tensors, DistributedBatchSampler& sampler)
    : DataLoader(std::move(tensors), {.batch_size = sampler.batch_size()}) {
  require(sampler.rows() == tensors_[0].shape(0), "DataLoader", "the sampler is for ",
          sampler.rows(), " rows, got ", tensors_[0].shape(0));
  sampler_ = &sampler;
  size_ = sampler.size();
}

DataLoader::Pass DataLoader::begin() const {
  if (sampler_ != nullptr) return {this, sampler_->next_epoch()};
  const int64_t rows = tensors_[0].shape(0);
  return {this, options_.shuffle ? randperm(rows) : arange(rows)};
}

Tensors DataLoader::Pass::operator*() const {
  return take_batch(loader->tensors_, order, batch, loader->options_.batch_size);
}

}  // namespace sampan
