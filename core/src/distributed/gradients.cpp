// Keeps the copies of a network equal, by giving every process the mean of their gradients.
#include <set>

#include "distributed/group.h"
#include "ops/op.h"
#include "sampan/parallel.h"

namespace sampan {
namespace {

/// One exchange serves a bucket of gradients. A bucket leaves once a pass has filled it and those
/// before it, and travels while the pass goes on.
class Averaging final : public GradientListener {
 public:
  Averaging(const Tensors& parameters, double bucket_bytes, bool find_unused)
      : find_unused_(find_unused) {
    int64_t bytes = 0;
    Tensor last;
    // A pass tends to meet the last parameters first.
    for (size_t number = parameters.size(); number-- > 0;) {
      const Tensor& x = parameters[number];
      if (stop_gradient(x)) continue;
      const int64_t own = x.size() * size_of(x.dtype());
      if (!last.defined() || bytes + own > bucket_bytes || x.dtype() != last.dtype() ||
          x.place() != last.place()) {
        buckets_.emplace_back(), bytes = 0;
      }
      const Edge& edge = history_of(x);
      buckets_.back().members.push_back({edge.node, edge.output, number});
      bytes += own, last = x;
    }
  }

  ~Averaging() override { recall(); }

  void arrived(const Slot& slot) override {
    // Processes that use different parameters must not send at different times.
    if (find_unused_) return;
    // A pass within this one, or after one that failed, adds to gradients that may have left.
    if (arrived_.contains(&slot)) recall(), arrived_.clear();
    arrived_.insert(&slot);
    const auto has_arrived = [&](const Member& m) { return arrived_.contains(m.slot()); };
    while (sent_ < buckets_.size() && std::ranges::all_of(buckets_[sent_].members, has_arrived))
      send(buckets_[sent_++]);
    own_group()->advance();
  }

  void finish() override {
    if (find_unused_) fill_unused();
    arrived_.clear(), sent_ = 0;
    for (Bucket& bucket : buckets_) {
      if (!bucket.sum.defined()) send(bucket);
    }
    own_group()->finish();
    for (Bucket& bucket : buckets_) receive(bucket);
  }

 private:
  /// The slots own their listener, so it must not own them.
  struct Member {
    std::weak_ptr<Node> node;
    int output;
    size_t number;

    Slot* slot() const { return node.expired() ? nullptr : &node.lock()->outputs[output]; }
  };

  struct Bucket {
    std::vector<Member> members;
    /// The gradients end to end, while they travel.
    Tensor sum;
  };

  Tensors gradients_in(const Bucket& bucket) const {
    Tensors grads;
    for (const Member& m : bucket.members) {
      if (m.slot() == nullptr || unused_.contains(m.number)) continue;
      require<RuntimeError>(m.slot()->grad.defined(), "DataParallel", "parameter ", m.number,
                            " got no gradient; if a step may leave some out, pass ",
                            "find_unused_parameters=True");
      grads.push_back(m.slot()->grad);
    }
    return grads;
  }

  /// Drops the buckets that are on their way. The gradients are still this process's own.
  void recall() {
    for (Bucket& bucket : buckets_) {
      if (bucket.sum.defined()) own_group()->finish();
      bucket.sum = {};
    }
    sent_ = 0;
  }

  void send(Bucket& bucket) {
    Tensors flat = gradients_in(bucket);
    if (flat.empty()) return;
    const OnBackend there(backend_of(flat[0]));
    for (Tensor& g : flat) g = flatten(is_complex(g) ? as_real(g) : without_half(g));
    bucket.sum = concat(flat);
    own_group()->start_all_reduce(Reduction::Sum, view_of(bucket.sum));
  }

  void receive(Bucket& bucket) const {
    if (!bucket.sum.defined()) return;
    const OnBackend there(backend_of(bucket.sum));
    const Tensor means = std::exchange(bucket.sum, {}) / own_group()->size;
    int64_t start = 0;
    for (const Tensor& g : gradients_in(bucket)) {
      const int64_t size = g.size() * (is_complex(g) ? 2 : 1);
      Tensor part = narrow(means, 0, std::exchange(start, start + size), size);
      if (is_complex(g)) part = as_complex(reshape_exactly(part, {g.size(), 2}));
      overwrite("DataParallel", g, reshape_exactly(part, g.shape()));
    }
  }

  /// Leaves out the parameters that have a gradient in no process, and gives zeros to the others.
  void fill_unused() {
    std::vector<Member> members;
    Ints used;
    for (const Bucket& bucket : buckets_) {
      for (const Member& m : bucket.members)
        members.push_back(m), used.push_back(m.slot() != nullptr && m.slot()->grad.defined());
    }
    const OnPlace host(CPUPlace());
    const Tensor anywhere = Tensor::from(used);
    all_reduce(anywhere, "max");
    used = anywhere.to_vector<int64_t>();
    unused_.clear();
    for (size_t i = 0; i < members.size(); ++i) {
      Slot* slot = members[i].slot();
      if (used[i] == 0) {
        unused_.insert(members[i].number);
      } else if (slot != nullptr && !slot->grad.defined()) {
        const OnBackend there(*slot->backend);
        slot->grad = zeros(slot->shape, slot->dtype);
        slot->grad.impl().stop_gradient = false;
      }
    }
  }

  bool find_unused_;
  std::vector<Bucket> buckets_;
  size_t sent_ = 0;
  std::set<const Slot*> arrived_;
  std::set<size_t> unused_;
};

}  // namespace

/// Sets whether backward passes that reach `parameters` average their gradients over all processes,
/// in buckets of at most `bucket_mb` megabytes.
/// @op state internal
void share_gradients(const Tensors& parameters, bool enabled, double bucket_mb,
                     bool find_unused_parameters) {
  if (join_group == nullptr || own_group() == nullptr) return;
  const auto averaging =
      enabled ? std::make_shared<Averaging>(parameters, bucket_mb * 0x1p20, find_unused_parameters)
              : nullptr;
  for (const Tensor& x : parameters) {
    if (!stop_gradient(x)) slot_of(history_of(x)).listener = averaging;
  }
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
