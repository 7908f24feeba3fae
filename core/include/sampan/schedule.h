/// Learning rates that change as training goes on. `schedules.h` has Paddle's.
#pragma once

#include <functional>
#include <memory>

#include "sampan/files.h"

namespace sampan::lr {

/// Copies of a schedule are the same schedule, so an optimizer follows the one that it was given.
class Schedule {
 public:
  /// It is called once here, so that bad settings throw at once.
  explicit Schedule(std::function<double(double epoch)> rate_at);

  /// The rate now.
  double operator()() const { return rate_at(last_epoch()); }
  double rate_at(double epoch) const { return rate_at_(epoch); }
  double last_epoch() const;
  /// Moves on to the next epoch, or to the one given.
  void step(std::optional<double> epoch = {}) const;

  /// Its own tensors, so a write to them sets the state.
  const NamedTensors& state_dict() const { return state_; }

 protected:
  NamedTensors state_;

 private:
  friend Schedule LinearWarmup(const Schedule&, int64_t, double, double);
  std::function<double(double)> rate_at_;
};

/// Rises from `start_lr` to `end_lr` in `warmup_steps`, and then follows `learning_rate`.
Schedule LinearWarmup(const Schedule& learning_rate, int64_t warmup_steps, double start_lr,
                      double end_lr);
Schedule LinearWarmup(double learning_rate, int64_t warmup_steps, double start_lr, double end_lr);

struct PlateauOptions {
  std::string mode = "min";
  double factor = 0.1;
  int64_t patience = 10;
  double threshold = 1e-4;
  std::string threshold_mode = "rel";
  int64_t cooldown = 0;
  double min_lr = 0, epsilon = 1e-8;
};

/// Multiplies the rate by `factor` when a metric has not improved for over `patience` epochs.
class ReduceOnPlateau : public Schedule {
 public:
  explicit ReduceOnPlateau(double learning_rate, PlateauOptions options = {});

  void step(double metric) const;

 private:
  ReduceOnPlateau(const Tensor& numbers, PlateauOptions options);
  void advance(std::optional<double> metric) const;

  PlateauOptions options_;
};

}  // namespace sampan::lr
