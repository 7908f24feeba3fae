#include "training/update_rules.h"

#include "backend/cpu/cpu.h"
#include "calls/dialect.h"
#include "ops/op.h"
#include "places/places.h"
#include "training/composite_update.h"

namespace sampan {
namespace {

/// A piece of state, which first moves to `backend` if it is elsewhere.
const Tensor& state_on(Backend& backend, const StepContext& t, size_t position) {
  require(position < t.state.size(), "step", "the state is that of another optimizer");
  const Tensor& piece = t.state[position];
  if (!is_at(piece, backend)) set_data(piece, brought(piece, backend));
  return piece;
}

const Tensor& state_at(const StepContext& t, size_t position) {
  return state_on(backend_of(t.x), t, position);
}

/// A piece of state whose elements are all one number. It stays where reading it waits for no GPU.
const Tensor& counter(const StepContext& t, size_t position) {
  return state_on(cpu_backend(), t, position);
}

/// Writes `value` into the piece of state at `position`, and gives it back.
Tensor put_state(const StepContext& t, size_t position, const Tensor& value) {
  overwrite("step", state_at(t, position), value);
  return value;
}

/// Brings `sample` into a running average.
Tensor update_average(const StepContext& t, size_t position, const Tensor& sample, double decay) {
  return put_state(t, position, state_at(t, position) * decay + sample * (1 - decay));
}

double number(const StepContext& t, size_t position) {
  return item(counter(t, position), {0}).real();
}

/// Multiplies a counter by `factor`, and gives what it was.
double compound(const StepContext& t, size_t position, double factor) {
  const double before = number(t, position);
  fill_(counter(t, position), before * factor);
  return before;
}

/// `base` to the power of this step's number. Paddle keeps a running product at `position` instead,
/// which is behind by the factor `lag`.
double power_of(const StepContext& t, size_t position, double base, double lag = 1) {
  return t.count > 0 ? std::pow(base, t.count) : compound(t, position, base) * lag;
}

NamedState filled(const StepContext& t, std::initializer_list<const char*> names,
                  double value = 0) {
  NamedState state;
  for (const char* name : names) state.emplace_back(name, full_like(t.x, value));
  return state;
}

NamedState joined_states(NamedState first, const NamedState& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

NamedState beta_powers(const StepContext& t) {
  return {{"beta1_pow_acc", full({1}, t["beta1"], t.x.dtype())},
          {"beta2_pow_acc", full({1}, t["beta2"], t.x.dtype())}};
}

/// Runs `f` on `x`, the gradient times `scale`, and the first `pieces` of the state. Gives the new
/// values, which are in `x` itself if the kernel could work on that.
Tensor fused(const StepContext& t, const fn::Update& f, size_t pieces, double scale = 1) {
  const auto writable = [&](const Tensor& x) {
    require(x.shape() == t.x.shape(), "step", "the state is that of a parameter of the shape ",
            x.shape(), ", got ", t.x.shape());
    Tensor dense = contiguous(astype(x, t.x.dtype()));
    begin_write("step", dense);
    return dense;
  };
  const Tensor x = writable(t.x), g = contiguous(scale == 1 ? t.grad : t.grad * scale);
  Tensor state[fn::kMaxStates];
  View views[fn::kMaxStates];
  for (size_t i = 0; i < pieces; ++i) views[i] = view_of(state[i] = writable(state_at(t, i)));
  if (!backend_of(x).update(f, t.l2, view_of(x), view_of(shares_storage(x, g) ? clone(g) : g),
                            {views, pieces})) {
    composite_update(f, t.l2, x, g, {state, pieces});
  }
  end_write(x);
  for (size_t i = 0; i < pieces; ++i) {
    end_write(state[i]);
    if (!shares_storage(state[i], state_at(t, i))) put_state(t, i, state[i]);
  }
  return x;
}

Tensor sgd(const StepContext& t) { return fused(t, fn::Sgd{t.rate}, 0); }

Tensor momentum(const StepContext& t) {
  return fused(t, fn::Momentum{t.rate, t["momentum"], t["use_nesterov"] != 0}, 1,
               t["rescale_grad"]);
}

Tensor adagrad(const StepContext& t) { return fused(t, fn::Adagrad{t.rate, t["epsilon"]}, 1); }

Tensor adadelta(const StepContext& t) {
  return fused(t, fn::Adadelta{t.rate, t["rho"], t["epsilon"]}, 2);
}

Tensor rmsprop(const StepContext& t) {
  fn::RmsProp f{t.rate, t["rho"], t["epsilon"], t["momentum"], t["centered"] != 0};
  if (in_pytorch()) {
    std::swap(f.rate, f.outer_rate);
    std::swap(f.epsilon, f.outer_epsilon);
  }
  return fused(t, f, 3);
}

NamedState adam_state(const StepContext& t) {
  NamedState moments = filled(t, {"moment1", "moment2"});
  if (t["amsgrad"] != 0) moments.emplace_back("moment2_max", zeros_like(t.x));
  return joined_states(moments, beta_powers(t));
}

/// `x` times `shrink`, less the rate times the gradient's running mean over its root mean square.
Tensor adam_step(const StepContext& t, bool amsgrad, double shrink) {
  const double beta1 = t["beta1"], beta2 = t["beta2"];
  const size_t moments = amsgrad ? 3 : 2;
  const double weight1 = 1 - power_of(t, moments, beta1);
  const double weight2 = std::sqrt(1 - power_of(t, moments + 1, beta2));
  const double rate = t.rate * weight2 / weight1, epsilon = t["epsilon"] * weight2;
  return fused(t, fn::Adam{rate, beta1, beta2, epsilon, shrink, amsgrad}, moments);
}

Tensor adam(const StepContext& t) { return adam_step(t, t["amsgrad"] != 0, 1); }

Tensor adamw(const StepContext& t) {
  return adam_step(t, t["amsgrad"] != 0, 1 - t.rate * t["weight_decay"]);
}

Tensor lamb(const StepContext& t) {
  // Adam's move is where it takes zeros at the rate -1.
  const StepContext from_zero{t.names, t.settings, zeros_like(t.x), -1, t.state, t.gradient()};
  const Tensor move = adam_step(from_zero, false, 1) + t.x * t["lamb_weight_decay"];
  if (t["lamb_weight_decay"] == 0 && t["always_adapt"] == 0) return t.x - move * t.rate;
  const Tensor size = norm(t.x), length = norm(move);
  return t.x - move * (where((size > 0) & (length > 0), size / length, 1) * t.rate);
}

Tensor adamax(const StepContext& t) {
  const Tensor g = t.gradient(), mean = update_average(t, 0, g, t["beta1"]);
  Tensor size = abs(g), faded = state_at(t, 1) * t["beta2"];
  Tensor& padded = in_pytorch() ? size : faded;
  padded = padded + t["epsilon"];
  const Tensor peak = put_state(t, 1, maximum(size, faded));
  return t.x - mean / peak * (t.rate / (1 - power_of(t, 2, t["beta1"])));
}

Tensor nadam(const StepContext& t) {
  constexpr double kBase = 0.96;
  const double decay = t["momentum_decay"], fading = std::pow(kBase, decay);
  // Paddle's power of the base alone underflows after 18,000 steps.
  const double faded =
      t.count > 0 ? std::pow(fading, t.count) : std::pow(compound(t, 0, kBase) * kBase, decay);
  const double now = t["beta1"] * (1 - faded / 2), next = t["beta1"] * (1 - faded * fading / 2);
  const double weight = 1 - power_of(t, 1, t["beta2"], t["beta2"]);
  const double product = compound(t, 2, now) * now;
  const Tensor g = t.gradient();
  const Tensor ahead = update_average(t, 3, g, t["beta1"]) * (next / (1 - product * next)) +
                       g * ((1 - now) / (1 - product));
  return t.x -
         ahead * t.rate / (sqrt(update_average(t, 4, g * g, t["beta2"]) / weight) + t["epsilon"]);
}

Tensor radam(const StepContext& t) {
  const double beta2 = t["beta2"], power = power_of(t, 1, beta2, beta2);
  const double rate = t.rate / (1 - power_of(t, 0, t["beta1"], t["beta1"]));
  // After n steps this is n beta2^n / (1 - beta2^n).
  double shortfall = t.count * power / (1 - power);
  if (t.count == 0) {
    shortfall = (number(t, 2) * (beta2 - power) + power) / (1 - power);
    fill_(counter(t, 2), shortfall);
  }
  const Tensor g = t.gradient(), mean = update_average(t, 3, g, t["beta1"]);
  const Tensor squares = update_average(t, 4, g * g, beta2);
  // The squares are trusted once they stand for more than five samples.
  const double most = 2 / (1 - beta2) - 1, samples = most - 2 * shortfall;
  if (samples <= 5) return t.x - mean * rate;
  const auto steadiness = [](double n) { return (n - 4) * (n - 2) / n; };
  const double trust = std::sqrt(steadiness(samples) / steadiness(most) * (1 - power));
  return t.x - mean * (rate * trust) / (sqrt(squares) + t["epsilon"]);
}

Tensor rprop(const StepContext& t) {
  const Tensor g = t.gradient(), agreement = g * state_at(t, 0), before = state_at(t, 1);
  const Tensor changed = where(agreement > 0, before * t["eta_plus"],
                               where(agreement < 0, before * t["eta_minus"], before));
  const Tensor rates = put_state(t, 1, clip(changed, t["min_rate"], t["max_rate"]));
  return t.x - sign(put_state(t, 0, where(agreement < 0, 0, g))) * rates;
}

NamedState asgd_state(const StepContext& t) {
  Shape shape = t.x.shape();
  shape.insert(shape.begin(), static_cast<int64_t>(t["batch_num"]));
  return {
      {"d", zeros_like(t.x)}, {"y", zeros(shape, t.x.dtype())}, {"m", zeros({1}, DType::Int64)}};
}

Tensor asgd(const StepContext& t) {
  const int64_t steps = item(counter(t, 2)).integer(), window = state_at(t, 1).shape(0);
  require(window > 0, "ASGD", "batch_num must be positive");
  const Tensor g = t.gradient(), oldest = index(state_at(t, 1), Values(1, steps % window));
  const Tensor total = put_state(t, 0, state_at(t, 0) - oldest + g);
  overwrite("step", oldest, g);
  fill_(counter(t, 2), steps + 1);
  return t.x - total * (t.rate / static_cast<double>(std::min(steps, window - 1) + 1));
}

std::vector<UpdateRule> make_rules() {
  const Setting beta1{"beta1", 0.9, 1}, beta2{"beta2", 0.999, 1}, epsilon{"epsilon", 1e-8};
  const Setting rho{"rho", 0.95}, wide_epsilon{"epsilon", 1e-6}, amsgrad{"amsgrad", 0};
  using T = const StepContext&;
  return {
      {"SGD", {}, [](T) { return NamedState(); }, sgd},
      {"Momentum",
       {{"momentum", 0.9}, {"use_nesterov", 0}, {"rescale_grad", 1}},
       [](T t) { return filled(t, {"velocity"}); },
       momentum},
      {"Adagrad",
       {wide_epsilon, {"initial_accumulator_value", 0}},
       [](T t) { return filled(t, {"moment"}, t["initial_accumulator_value"]); },
       adagrad},
      {"Adadelta",
       {wide_epsilon, rho},
       [](T t) { return filled(t, {"_avg_squared_grad", "_avg_squared_update"}); },
       adadelta},
      {"RMSProp",
       {rho, wide_epsilon, {"momentum", 0}, {"centered", 0}},
       [](T t) { return filled(t, {"momentum", "mean_square", "mean_grad"}); },
       rmsprop},
      {"Adam", {beta1, beta2, epsilon, amsgrad}, adam_state, adam, true},
      {"AdamW", {beta1, beta2, epsilon, amsgrad, {"weight_decay", 0.01}}, adam_state, adamw, true},
      {"Adamax",
       {beta1, beta2, epsilon},
       [](T t) { return joined_states(filled(t, {"moment", "inf_norm"}), {beta_powers(t)[0]}); },
       adamax},
      {"Lamb",
       {{"lamb_weight_decay", 0.01}, beta1, beta2, wide_epsilon, {"always_adapt", 0}},
       [](T t) { return joined_states(filled(t, {"moment1", "moment2"}), beta_powers(t)); },
       lamb},
      {"NAdam",
       {beta1, beta2, epsilon, {"momentum_decay", 0.004}},
       [](T t) {
         return joined_states(filled(t, {"momentum_decay_pow", "beta2_pow", "mu_product"}, 1),
                              filled(t, {"moment1", "moment2"}));
       },
       nadam},
      {"RAdam",
       {beta1, beta2, epsilon},
       [](T t) {
         return joined_states(filled(t, {"beta1_pow", "beta2_pow", "rho"}, 1),
                              filled(t, {"moment1", "moment2"}));
       },
       radam},
      {"Rprop",
       {{"min_rate", 1e-5}, {"max_rate", 50}, {"eta_minus", 0.5, 1}, {"eta_plus", 1.2}},
       [](T t) {
         return joined_states(filled(t, {"prevs"}), filled(t, {"learning_rates"}, t.rate));
       },
       rprop},
      {"ASGD", {{"batch_num", 1, 0x1p24}}, asgd_state, asgd},
  };
}

}  // namespace

const UpdateRule& update_rule(std::string_view name) {
  static const std::vector<UpdateRule> rules = make_rules();
  const auto found = std::ranges::find(rules, name, &UpdateRule::name);
  require(found != rules.end(), "optimizer", "there is none named '", name, "'");
  return *found;
}

}  // namespace sampan
