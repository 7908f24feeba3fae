// Keeps the copies of a network equal, by giving every process the mean of their gradients.
#include "distributed/group.h"
#include "ops/op.h"
#include "sampan/parallel.h"

namespace sampan {
namespace {

/// One exchange serves many small gradients.
void average_bucket(const Tensors& grads) {
  const OnBackend there(backend_of(grads[0]));
  if (grads.size() == 1) return all_reduce(grads[0], "avg");
  Tensors flat;
  for (const Tensor& g : grads) flat.push_back(flatten(g));
  const Tensor bucket = concat(flat);
  all_reduce(bucket, "avg");
  int64_t start = 0;
  for (const Tensor& g : grads) {
    overwrite("DataParallel", g, reshape_exactly(narrow(bucket, 0, start, g.size()), g.shape()));
    start += g.size();
  }
}

/// For each slot, whether any process has a gradient there.
Ints used_anywhere(const std::vector<Slot*>& slots) {
  const OnPlace host(CPUPlace());
  Ints used;
  for (const Slot* slot : slots) used.push_back(slot->grad.defined());
  const Tensor all = Tensor::from(used);
  all_reduce(all, "max");
  return all.to_vector<int64_t>();
}

void average(const std::vector<Slot*>& slots, double bucket_bytes, bool find_unused) {
  const Ints used = find_unused ? used_anywhere(slots) : Ints(slots.size(), 1);
  Tensors bucket;
  int64_t bytes = 0;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (used[i] == 0) continue;
    Tensor& g = slots[i]->grad;
    if (!g.defined()) {
      require<RuntimeError>(find_unused, "DataParallel", "parameter ", i, " got no gradient; if ",
                            "a step may leave some out, pass find_unused_parameters=True");
      const OnBackend there(*slots[i]->backend);
      g = zeros(slots[i]->shape, slots[i]->dtype);
      g.impl().stop_gradient = false;
    }
    const int64_t own = g.size() * size_of(g.dtype());
    if (!bucket.empty() && (bytes + own > bucket_bytes || g.dtype() != bucket[0].dtype() ||
                            g.place() != bucket[0].place())) {
      average_bucket(std::exchange(bucket, {}));
      bytes = 0;
    }
    bucket.push_back(g);
    bytes += own;
  }
  if (!bucket.empty()) average_bucket(bucket);
}

}  // namespace

/// Sets whether backward passes that reach `parameters` end by averaging their gradients over all
/// processes, in buckets of at most `bucket_mb` megabytes.
/// @op state internal
void share_gradients(const Tensors& parameters, bool enabled, double bucket_mb,
                     bool find_unused_parameters) {
  if (join_group == nullptr) return;
  // The slots own the task, so it must not own them.
  std::vector<std::pair<std::weak_ptr<Node>, int>> places;
  const auto task = enabled ? std::make_shared<std::function<void()>>() : nullptr;
  for (const Tensor& x : parameters) {
    if (stop_gradient(x)) continue;
    const Edge& edge = history_of(x);
    slot_of(edge).afterwards = task;
    places.emplace_back(edge.node, edge.output);
  }
  if (!enabled) return;
  *task = [=] {
    std::vector<Slot*> slots;
    for (const auto& [node, output] : places) {
      if (!node.expired()) slots.push_back(&node.lock()->outputs[output]);
    }
    average(slots, bucket_mb * 0x1p20, find_unused_parameters);
  };
}

void nn::DataParallel::start() {
  require(options_.comm_buffer_size > 0, "DataParallel", "comm_buffer_size must be positive, got ",
          options_.comm_buffer_size);
  init_parallel_env();
  for (const auto& [name, x] : state_dict()) broadcast(x, 0);
}

Tensor nn::DataParallel::forward(const Tensor& x) {
  if (get_world_size() > 1) {
    share_gradients(parameters(), syncs, options_.comm_buffer_size,
                    options_.find_unused_parameters);
  }
  return sublayers()[0].second->forward(x);
}

}  // namespace sampan
