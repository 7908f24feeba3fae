#include "sampan/schedule.h"

#include <cmath>

#include "ops/op.h"

namespace sampan::lr {
namespace {

/// State stays where reading it waits for no GPU.
Tensor on_host(const Value& numbers) {
  const OnPlace host(CPUPlace());
  return to_tensor(numbers, DType::Float64);
}

}  // namespace

Schedule::Schedule(std::function<double(double)> rate_at)
    : state_{{"last_epoch", on_host(0)}}, rate_at_(std::move(rate_at)) {
  rate_at_(0);
}

double Schedule::last_epoch() const { return item(state_.at("last_epoch")).real(); }

void Schedule::step(std::optional<double> epoch) const {
  fill_(state_.at("last_epoch"), epoch.value_or(last_epoch() + 1));
}

Schedule LinearWarmup(const Schedule& learning_rate, int64_t warmup_steps, double start_lr,
                      double end_lr) {
  Schedule warmed([=](double epoch) {
    return epoch < warmup_steps || epoch == 0 ? warmup_rate(epoch, warmup_steps, start_lr, end_lr)
                                              : learning_rate.rate_at(epoch - warmup_steps);
  });
  for (const auto& [name, x] : learning_rate.state_dict())
    warmed.state_["LinearWarmup_LR." + name] = x;
  return warmed;
}

Schedule LinearWarmup(double learning_rate, int64_t warmup_steps, double start_lr, double end_lr) {
  const Schedule constant([=](double /*epoch*/) { return learning_rate; });
  return LinearWarmup(constant, warmup_steps, start_lr, end_lr);
}

ReduceOnPlateau::ReduceOnPlateau(double learning_rate, PlateauOptions options)
    : ReduceOnPlateau(on_host({learning_rate, std::nan(""), 0.0, 0.0}), std::move(options)) {}

ReduceOnPlateau::ReduceOnPlateau(const Tensor& numbers, PlateauOptions options)
    : Schedule([numbers](double /*epoch*/) { return item(numbers, {0}).real(); }),
      options_(std::move(options)) {
  state_["plateau"] = numbers;
  advance({});
}

void ReduceOnPlateau::step(double metric) const {
  advance(metric);
  Schedule::step();
}

void ReduceOnPlateau::advance(std::optional<double> metric) const {
  const Tensor& numbers = state_.at("plateau");
  const PlateauOptions& o = options_;
  set_value(numbers,
            on_host(plateau_step(numbers.to_vector<double>(), metric, o.mode, o.factor, o.patience,
                                 o.threshold, o.threshold_mode, o.cooldown, o.min_lr, o.epsilon)));
}

}  // namespace sampan::lr
