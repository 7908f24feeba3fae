// Learning rates as functions of the epoch. Each `@schedule` becomes a class in every language.
#include <cmath>
#include <numbers>

#include "ops/op.h"

namespace sampan {
namespace {

double along_cosine(double start, double end, double progress) {
  return end + (start - end) * (1 + std::cos(std::numbers::pi * progress)) / 2;
}

double along_line(double start, double end, double progress) {
  return start + (end - start) * progress;
}

template <class E = ValueError>
void check_positive(std::string_view schedule, std::string_view name, double value) {
  require<E>(value > 0, schedule, name, " must be positive, got ", value);
}

/// What the host's function gives for an epoch or a cycle, which it gets as an integer if it is
/// one.
double factor_at(std::string_view schedule, const Callback& function, double at) {
  const bool is_whole = at == std::trunc(at) && std::abs(at) < 0x1p53;
  const Value factor = function(Values(1, is_whole ? Scalar(static_cast<int64_t>(at)) : at));
  if (const auto* x = factor.as<Tensor>()) return item(*x).real();
  require<TypeError>(factor.as<Scalar>(), schedule, "the function must give a number, got ",
                     describe(factor));
  return factor.as<Scalar>()->real();
}

}  // namespace

/// Multiplies the rate by `gamma` every `step_size` epochs.
/// @schedule StepDecay
/// @op state internal
double step_decay(double epoch, double learning_rate, int64_t step_size, double gamma /* = 0.1 */) {
  check_positive<AssertionError>("StepDecay", "step_size", step_size);
  require(gamma < 1, "StepDecay", "gamma must be less than 1, got ", gamma);
  return learning_rate * std::pow(gamma, std::floor(epoch / step_size));
}

/// Multiplies the rate by `gamma` at each of the `milestones`.
/// @schedule MultiStepDecay
/// @op state internal
double multi_step_decay(double epoch, double learning_rate, const std::vector<double>& milestones,
                        double gamma /* = 0.1 */) {
  require(std::ranges::adjacent_find(milestones, std::greater_equal()) == milestones.end(),
          "MultiStepDecay", "milestones must rise");
  require(gamma < 1, "MultiStepDecay", "gamma must be less than 1, got ", gamma);
  const auto passed = std::ranges::upper_bound(milestones, epoch) - milestones.begin();
  return learning_rate * std::pow(gamma, static_cast<double>(passed));
}

/// Takes the next of `values` at each of the `boundaries`.
/// @schedule PiecewiseDecay
/// @op state internal
double piecewise_decay(double epoch, const std::vector<double>& boundaries,
                       const std::vector<double>& values) {
  require(!boundaries.empty() && boundaries.size() < values.size(), "PiecewiseDecay",
          "it needs boundaries, and more values, got ", boundaries.size(), " and ", values.size());
  for (size_t i = 0; i < boundaries.size(); ++i) {
    if (epoch < boundaries[i]) return values[i];
  }
  return values.back();
}

/// Multiplies the rate by `gamma` every epoch.
/// @schedule ExponentialDecay
/// @op state internal
double exponential_decay(double epoch, double learning_rate, double gamma) {
  require<AssertionError>(0 < gamma && gamma < 1, "ExponentialDecay",
                          "gamma must be in (0, 1), got ", gamma);
  return learning_rate * std::pow(gamma, epoch);
}

/// The rate times exp(-gamma * epoch).
/// @schedule NaturalExpDecay
/// @op state internal
double natural_exp_decay(double epoch, double learning_rate, double gamma) {
  check_positive<AssertionError>("NaturalExpDecay", "gamma", gamma);
  return learning_rate * std::exp(-gamma * epoch);
}

/// The rate over 1 + gamma * epoch.
/// @schedule InverseTimeDecay
/// @op state internal
double inverse_time_decay(double epoch, double learning_rate, double gamma) {
  require<ZeroDivisionError>(1 + gamma * epoch != 0, "InverseTimeDecay", "1 + gamma * epoch is 0");
  return learning_rate / (1 + gamma * epoch);
}

/// Falls to `end_lr` in `decay_steps` epochs. With `cycle` it then aims as far ahead again.
/// @schedule PolynomialDecay
/// @op state internal
double polynomial_decay(double epoch, double learning_rate, int64_t decay_steps,
                        double end_lr /* = 0.0001 */, double power /* = 1.0 */,
                        bool cycle /* = false */) {
  check_positive<AssertionError>("PolynomialDecay", "decay_steps", decay_steps);
  check_positive<AssertionError>("PolynomialDecay", "power", power);
  const double rounds = cycle ? std::max(std::ceil(epoch / decay_steps), 1.0) : 1;
  const double left = 1 - std::min(epoch / (decay_steps * rounds), 1.0);
  return (learning_rate - end_lr) * std::pow(left, power) + end_lr;
}

/// The rate times a factor that goes from `start_factor` to `end_factor` in `total_steps`.
/// @schedule LinearLR
/// @op state internal
double linear_lr(double epoch, double learning_rate, double total_steps,
                 double start_factor /* = 0.3333333333333333 */, double end_factor /* = 1.0 */) {
  require(0 < start_factor && start_factor <= 1, "LinearLR", "start_factor must be in (0, 1], got ",
          start_factor);
  require(0 <= end_factor && end_factor <= 1, "LinearLR", "end_factor must be in [0, 1], got ",
          end_factor);
  check_positive("LinearLR", "total_steps", total_steps);
  const double progress = std::min(epoch / total_steps, 1.0);
  return learning_rate * (start_factor * (1 - progress) + end_factor * progress);
}

/// The rate times `lr_lambda(epoch)`.
/// @schedule LambdaDecay
/// @op state internal
double lambda_decay(double epoch, double learning_rate, const Callback& lr_lambda) {
  return learning_rate * factor_at("LambdaDecay", lr_lambda, epoch);
}

/// Multiplies the rate by `lr_lambda(epoch)` every epoch.
/// @schedule MultiplicativeDecay wrapped
/// @op state internal
double multiplicative_decay(double epoch, double learning_rate, const Callback& lr_lambda) {
  require(epoch < 0x1p20, "MultiplicativeDecay", "there is no epoch ", epoch);
  for (int passed = 1; passed <= epoch; ++passed)
    learning_rate *= factor_at("MultiplicativeDecay", lr_lambda, passed);
  return learning_rate;
}

/// The Transformer's: it rises for `warmup_steps`, and then falls as one over the root.
/// @schedule NoamDecay
/// @op state internal
double noam_decay(double epoch, double d_model, double warmup_steps,
                  double learning_rate /* = 1.0 */) {
  check_positive("NoamDecay", "d_model", d_model);
  check_positive("NoamDecay", "warmup_steps", warmup_steps);
  const double rise = std::pow(warmup_steps, -1.5) * epoch,
               fall = std::pow(std::max(epoch, 1.0), -0.5);
  return learning_rate * std::pow(d_model, -0.5) * std::min(rise, fall);
}

/// Follows a cosine down to `eta_min` in `T_max` epochs, and back up in as many.
/// @schedule CosineAnnealingDecay
/// @op state internal
double cosine_annealing_decay(double epoch, double learning_rate, int64_t T_max,
                              double eta_min /* = 0 */) {
  check_positive<AssertionError>("CosineAnnealingDecay", "T_max", T_max);
  return along_cosine(learning_rate, eta_min, epoch / T_max);
}

/// Follows a cosine down in `T_0` epochs, and starts again, `T_mult` times slower each time.
/// @schedule CosineAnnealingWarmRestarts
/// @op state internal
double cosine_warm_restarts(double epoch, double learning_rate, int64_t T_0,
                            int64_t T_mult /* = 1 */, double eta_min /* = 0 */) {
  constexpr std::string_view schedule = "CosineAnnealingWarmRestarts";
  check_positive(schedule, "T_0", T_0);
  check_positive(schedule, "T_mult", T_mult);
  require(0 <= epoch && std::isfinite(epoch), schedule, "there is no epoch ", epoch);
  double period = T_0;
  for (; T_mult > 1 && epoch >= period; period *= T_mult) epoch -= period;
  return along_cosine(learning_rate, eta_min, std::fmod(epoch, period) / period);
}

/// Rises to `max_learning_rate` for `phase_pct` of the steps, and falls for the rest.
/// @schedule OneCycleLR
/// @op state internal
double one_cycle_lr(double epoch, double max_learning_rate, int64_t total_steps,
                    double divide_factor /* = 25.0 */, double end_learning_rate /* = 0.0001 */,
                    double phase_pct /* = 0.3 */, const std::string& anneal_strategy /* = "cos" */,
                    bool three_phase /* = false */) {
  constexpr std::string_view schedule = "OneCycleLR";
  check_positive(schedule, "total_steps", total_steps);
  check_positive(schedule, "divide_factor", divide_factor);
  require(max_learning_rate >= 0 && end_learning_rate >= 0, schedule, "no rate may be negative");
  require(0 <= phase_pct && phase_pct <= 1, schedule, "phase_pct must be in [0, 1], got ",
          phase_pct);
  require(phase_pct < 0.5 || !three_phase, schedule, "three phases need phase_pct below 0.5");
  require(anneal_strategy == "cos" || anneal_strategy == "linear", schedule,
          "anneal_strategy must be 'cos' or 'linear', got '", anneal_strategy, "'");
  require(epoch <= total_steps, schedule, "step ", epoch, " is beyond the last, ", total_steps);

  struct Corner {
    double step, rate;
  };
  const double first = max_learning_rate / divide_factor, peak = phase_pct * total_steps - 1;
  std::vector<Corner> corners{{0, first}, {peak, max_learning_rate}};
  if (three_phase) corners.push_back({2 * peak, first});
  corners.push_back({total_steps - 1.0, end_learning_rate});
  auto to = corners.begin() + 1;
  while (epoch > to->step && to + 1 != corners.end()) ++to;
  const Corner& from = to[-1];
  const double progress = to->step == from.step ? 1 : (epoch - from.step) / (to->step - from.step);
  return (anneal_strategy == "cos" ? along_cosine : along_line)(from.rate, to->rate, progress);
}

/// Zigzags between two rates. `mode` or `scale_fn` says how the peaks sink.
/// @schedule CyclicLR
/// @op state internal
double cyclic_lr(double epoch, double base_learning_rate, double max_learning_rate,
                 int64_t step_size_up, std::optional<int64_t> step_size_down /* = {} */,
                 const std::string& mode /* = "triangular" */, double exp_gamma /* = 1.0 */,
                 const Callback& scale_fn /* = {} */,
                 const std::string& scale_mode /* = "cycle" */) {
  constexpr std::string_view schedule = "CyclicLR";
  const double up = step_size_up, down = step_size_down.value_or(step_size_up);
  check_positive(schedule, "step_size_up", up);
  check_positive(schedule, "step_size_down", down);
  require(max_learning_rate >= 0, schedule, "max_learning_rate must not be negative");
  require(scale_fn || mode == "triangular" || mode == "triangular2" || mode == "exp_range",
          schedule, "mode must be 'triangular', 'triangular2' or 'exp_range', got '", mode, "'");
  require(scale_mode == "cycle" || scale_mode == "iterations", schedule,
          "scale_mode must be 'cycle' or 'iterations', got '", scale_mode, "'");
  const double finished = std::floor(epoch / (up + down)), into = epoch - finished * (up + down);
  double peak = mode == "exp_range" ? std::pow(exp_gamma, epoch) : 1;
  if (mode == "triangular2") peak = std::pow(0.5, finished);
  if (scale_fn) peak = factor_at(schedule, scale_fn, scale_mode == "cycle" ? finished + 1 : epoch);
  const double height = std::min(into / up, 1 - (into - up) / down);
  return along_line(base_learning_rate, max_learning_rate, height * peak);
}

/// The rate of `LinearWarmup` during its `warmup_steps`.
/// @op state internal
double warmup_rate(double epoch, int64_t warmup_steps, double start_lr, double end_lr) {
  check_positive<AssertionError>("LinearWarmup", "warmup_steps", warmup_steps);
  require<AssertionError>(end_lr > start_lr, "LinearWarmup", "end_lr must exceed start_lr, got ",
                          end_lr, " and ", start_lr);
  return (end_lr - start_lr) * epoch / warmup_steps + start_lr;
}

/// The next state of `ReduceOnPlateau` after an epoch with this metric, or with none the same
/// state. That is the rate, the best metric or NaN, the bad epochs so far, and the epochs to wait.
/// @op state internal
Value plateau_step(const std::vector<double>& state, std::optional<double> metric,
                   const std::string& mode /* = "min" */, double factor /* = 0.1 */,
                   double patience /* = 10 */, double threshold /* = 1e-4 */,
                   const std::string& threshold_mode /* = "rel" */, double cooldown /* = 0 */,
                   double min_lr /* = 0 */, double epsilon /* = 1e-8 */) {
  constexpr std::string_view schedule = "ReduceOnPlateau";
  require(state.size() == 4, schedule, "its state is 4 numbers, got ", state.size());
  require(mode == "min" || mode == "max", schedule, "mode must be 'min' or 'max', got '", mode,
          "'");
  require(threshold_mode == "rel" || threshold_mode == "abs", schedule,
          "threshold_mode must be 'rel' or 'abs', got '", threshold_mode, "'");
  require(factor < 1, schedule, "factor must be less than 1, got ", factor);
  const double rate = state[0], best = state[1], bad_epochs = state[2], wait = state[3];
  if (!metric) return {rate, best, bad_epochs, wait};
  if (wait > 0) return {rate, best, bad_epochs, wait - 1};
  const double margin = threshold * (threshold_mode == "rel" ? best : 1);
  if (std::isnan(best) || (mode == "min" ? *metric < best - margin : *metric > best + margin))
    return {rate, *metric, 0.0, 0.0};
  if (bad_epochs + 1 <= patience) return {rate, best, bad_epochs + 1, 0.0};
  const double lower = std::max(rate * factor, min_lr);
  return {rate - lower > epsilon ? lower : rate, best, 0.0, cooldown};
}

}  // namespace sampan
