// What a host's optimizer classes call. `rule` is a name such as "Adam", and `settings` are numbers
// in the order that `optimizer_settings` lists.
#include "calls/dialect.h"
#include "files/entries.h"
#include "ops/smooth.h"
#include "places/places.h"
#include "sampan/grad_mode.h"
#include "training/master_weights.h"
#include "training/update_rules.h"

namespace sampan {
namespace {

StepContext context_of(const UpdateRule& rule, const Tensor& parameter, const Tensor& master,
                       double rate, std::vector<double> settings) {
  check_optimizer(std::string(rule.name), settings);
  require<TypeError>(is_floating_point(parameter), rule.name, "a parameter must be of floats, got ",
                     parameter.dtype());
  return {rule.settings, std::move(settings), read_weights(parameter, master), rate};
}

}  // namespace

double StepContext::operator[](std::string_view setting) const {
  return settings.at(std::ranges::find(names, setting, &Setting::name) - names.begin());
}

Tensor StepContext::gradient() const { return l2 == 0 ? grad : grad + x * l2; }

/// The name and the default of each of an optimizer's settings.
/// @op state internal
Value optimizer_settings(const std::string& rule) {
  Values pairs;
  for (const Setting& setting : update_rule(rule).settings) {
    pairs.push_back({std::string(setting.name), setting.default_value});
  }
  return pairs;
}

/// Throws unless the optimizer can work with these settings.
/// @op state internal
void check_optimizer(const std::string& rule, const std::vector<double>& settings) {
  const std::vector<Setting>& known = update_rule(rule).settings;
  require(settings.size() == known.size(), rule, "it has ", known.size(), " settings, got ",
          settings.size());
  for (size_t i = 0; i < known.size(); ++i) {
    require(settings[i] >= 0 && (settings[i] < known[i].limit || std::isinf(known[i].limit)), rule,
            known[i].name, " must be in [0, ", known[i].limit, "), got ", settings[i]);
  }
}

/// The [name, tensor] entries that an optimizer keeps for a parameter, before any step. The last
/// is "master_weight", which is empty until a 16-bit parameter has had one.
/// @op state internal
Value optimizer_state(const std::string& rule, const Tensor& parameter, double learning_rate,
                      const std::vector<double>& settings) {
  const NoGrad no_grad;
  const UpdateRule& chosen = update_rule(rule);
  const Tensor master = empty_master_weight();
  NamedState state = chosen.start(context_of(chosen, parameter, master, learning_rate, settings));
  state.emplace_back(kMasterWeight, master);
  return to_entries(state);
}

/// Updates a parameter and its state, unless it has no gradient, or is frozen in Paddle's dialects.
/// `l1` and `l2` are the coefficients of penalties on its size, and `gradient` stands in for its
/// own. `count` holds the number of steps so far, and takes the place of the state's powers.
/// @op state internal
void optimizer_step(const std::string& rule, const Tensor& parameter, const Tensors& state,
                    double learning_rate, const std::vector<double>& settings, double l1 /* = 0 */,
                    double l2 /* = 0 */, const Tensor& gradient /* = {} */,
                    const Tensor& count /* = {} */) {
  const Tensor g = gradient.defined() ? gradient : get_grad(parameter);
  const bool is_pytorch = in_pytorch();
  if ((stop_gradient(parameter) && !is_pytorch) || !g.defined() || parameter.size() == 0) return;
  require(g.shape() == parameter.shape(), rule, "a gradient must have its parameter's shape ",
          parameter.shape(), ", got ", g.shape());
  const NoGrad no_grad;
  const OnBackend there(backend_of(parameter));
  const UpdateRule& chosen = update_rule(rule);
  require(!state.empty(), rule, "the state lacks its master weight");
  const Tensor& master = state.back();
  StepContext step = context_of(chosen, parameter, master, learning_rate, settings);
  if (!is_pytorch && (!chosen.exact_settings || parameter.dtype() != DType::Float64)) {
    for (double& setting : step.settings) setting = static_cast<float>(setting);
  }
  step.state.assign(state.begin(), state.end() - 1);
  step.grad = astype(brought(g, backend_of(parameter)), step.x.dtype());
  if (l1 != 0) step.grad = step.grad + sign(step.x) * l1;
  step.l2 = l2;
  if (count.defined()) fill_(count, step.count = item(count).real() + 1);
  write_weights(parameter, master, chosen.update(step));
}

/// `optimizer_step` for each of `parameters`, whose equally long states follow each other.
/// @op state internal
void optimizer_steps(const std::string& rule, const Tensors& parameters, const Tensors& states,
                     double learning_rate, const std::vector<double>& settings, double l1 /* = 0 */,
                     double l2 /* = 0 */, const OptionalTensors& gradients /* = {} */,
                     const Tensors& counts /* = {} */) {
  const size_t each = states.size() / std::max<size_t>(parameters.size(), 1);
  require(each * parameters.size() == states.size(), rule, "the states differ in length");
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Tensors state(states.begin() + i * each, states.begin() + (i + 1) * each);
    optimizer_step(rule, parameters[i], state, learning_rate, settings, l1, l2,
                   i < gradients.size() ? gradients[i] : Tensor(),
                   i < counts.size() ? counts[i] : Tensor());
  }
}

/// `clear_gradient` for each of `tensors`.
/// @op state internal
void clear_each_gradient(const Tensors& tensors, bool set_to_zero /* = true */) {
  for (const Tensor& x : tensors) clear_gradient(x, set_to_zero);
}

/// Scales tensors down in place, all alike, so that their joint norm is at most `max_norm`. Gives
/// the norm that they had. `slack` is added to it first.
/// @op state internal
Tensor limit_norm(const Tensors& tensors, double max_norm, double norm_type /* = 2.0 */,
                  double slack /* = 0 */, bool error_if_nonfinite /* = false */) {
  require(max_norm >= 0, "clip", "the norm to clip to must not be negative, got ", max_norm);
  if (tensors.empty()) return zeros({});
  const NoGrad no_grad;
  DType dtype = DType::Float32;
  for (const Tensor& x : tensors) dtype = promote_types(dtype, real_dtype(x.dtype()));
  Tensors norms;
  for (const Tensor& x : tensors)
    norms.push_back(astype(vector_norm(widened(brought(x, default_backend())), norm_type), dtype));
  Tensor total = vector_norm(stack(norms), norm_type);
  // A GPU is not waited for just to skip a product with 1.
  if (error_if_nonfinite || !is_on_gpu(total)) {
    const double size = item(total).real() + slack;
    require<RuntimeError>(!error_if_nonfinite || std::isfinite(size), "clip_grad_norm_",
                          "the norm of the gradients is ", size, ", so they cannot be clipped");
    if (size <= max_norm) return total;
  }
  const Tensor size = astype(total, DType::Float64) + slack;
  const Tensor factor = where(size <= max_norm, 1, max_norm / size);
  for (const Tensor& x : tensors) overwrite("clip", x, widened(x) * brought(factor, backend_of(x)));
  return total;
}

}  // namespace sampan
