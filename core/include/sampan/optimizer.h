#pragma once

#include <map>
#include <string>
#include <vector>

#include "sampan/files.h"
#include "sampan/schedule.h"
#include "sampan/value.h"

namespace sampan {

/// A rule's own settings, such as "beta1". "weight_decay" is an L2 penalty, except in AdamW, which
/// shrinks the weights directly.
using OptimizerSettings = std::map<std::string, double>;

/// Parameters whose settings replace the optimizer's. As in Paddle, a "learning_rate" among those
/// multiplies the optimizer's.
struct ParameterGroup {
  Tensors params;
  OptimizerSettings settings;
};

/// A number or a schedule.
struct LearningRate {
  LearningRate(double rate) : now(rate) {}
  LearningRate(const lr::Schedule& changing) : now(changing()), schedule(changing) {}

  double now;
  std::optional<lr::Schedule> schedule;
};

/// Changes parameters by their gradients: `Optimizer adam("Adam", net.parameters(), 0.01)`.
class Optimizer {
 public:
  /// `rule` is the name of one of Paddle's optimizers.
  Optimizer(std::string rule, const Tensors& parameters, const LearningRate& learning_rate = 0.001,
            const OptimizerSettings& settings = {});
  /// A list in braces could be either kind, so groups have a function of their own.
  static Optimizer of_groups(std::string rule, const std::vector<ParameterGroup>& groups,
                             const LearningRate& learning_rate = 0.001,
                             const OptimizerSettings& settings = {});

  /// Updates each parameter that has a gradient.
  void step();
  /// Sets the gradients to zero, since each backward pass adds to them.
  void clear_grad();

  /// What it has learnt of each parameter, under names such as "0.moment1", and its schedule's
  /// state. A 16-bit parameter that has had a step also has its float32 "0.master_weight".
  NamedTensors state_dict() const;
  /// Copies a state in. Throws, and changes nothing, unless it fits exactly.
  void set_state_dict(const NamedTensors& state);

  /// With a schedule, each step sets this, and it is an error for anything else to.
  double learning_rate;

 protected:
  Tensors parameters() const;
  Tensors master_weights() const;
  double current_rate();

 private:
  struct Trained {
    Tensor parameter;
    Tensors state;
    std::vector<double> settings;
    double l2, rate_factor;
  };

  Optimizer(const LearningRate& rate, std::string rule);
  void add(const Tensors& parameters, OptimizerSettings settings, double rate_factor);

  std::string rule_;
  LearningRate rate_;
  std::vector<Trained> trained_;
  NamedTensors named_;
};

struct LBFGSOptions {
  int64_t max_iter = 20;
  std::optional<int64_t> max_eval;
  double tolerance_grad = 1e-7, tolerance_change = 1e-9;
  int64_t history_size = 100;
  /// Empty, or "strong_wolfe".
  std::string line_search_fn;
};

/// Estimates curvature from the last `history_size` moves.
class LBFGS : private Optimizer {
 public:
  explicit LBFGS(const Tensors& parameters, const LearningRate& learning_rate = 1.0,
                 LBFGSOptions options = {});

  /// Makes up to `max_iter` moves, and gives the first loss. `closure` clears the gradients, runs
  /// the backward pass and gives the loss.
  Tensor step(const std::function<Tensor()>& closure);

  NamedTensors state_dict() const;
  void set_state_dict(const NamedTensors& state);
  using Optimizer::clear_grad, Optimizer::learning_rate;

 private:
  LBFGSOptions options_;
  Values history_;
};

}  // namespace sampan
