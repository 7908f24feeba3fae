#include "sampan/optimizer.h"

#include <set>

#include "files/entries.h"
#include "ops/op.h"
#include "training/master_weights.h"
#include "training/update_rules.h"

namespace sampan {

Optimizer::Optimizer(const LearningRate& rate, std::string rule)
    : learning_rate(rate.now), rule_(std::move(rule)), rate_(rate) {
  if (!rate.schedule) return;
  for (const auto& [name, x] : rate.schedule->state_dict()) named_["LR_Scheduler." + name] = x;
}

Optimizer::Optimizer(std::string rule, const Tensors& parameters, const LearningRate& learning_rate,
                     const OptimizerSettings& settings)
    : Optimizer(learning_rate, std::move(rule)) {
  add(parameters, settings, 1);
  require(!trained_.empty(), rule_, "the list of parameters is empty");
}

Optimizer Optimizer::of_groups(std::string rule, const std::vector<ParameterGroup>& groups,
                               const LearningRate& learning_rate,
                               const OptimizerSettings& settings) {
  Optimizer optimizer(learning_rate, std::move(rule));
  for (const ParameterGroup& group : groups) {
    OptimizerSettings own = group.settings;
    const auto factor = own.extract("learning_rate");
    own.insert(settings.begin(), settings.end());
    optimizer.add(group.params, own, factor ? factor.mapped() : 1);
  }
  require(!optimizer.trained_.empty(), optimizer.rule_, "the list of parameters is empty");
  return optimizer;
}

void Optimizer::add(const Tensors& parameters, OptimizerSettings settings, double rate_factor) {
  const auto take = [&](std::string_view name, double default_value) {
    const auto given = settings.extract(std::string(name));
    return given ? given.mapped() : default_value;
  };
  std::vector<double> values;
  for (const Setting& setting : update_rule(rule_).settings)
    values.push_back(take(setting.name, setting.default_value));
  const double l2 = take("weight_decay", 0);
  if (!settings.empty()) fail(rule_, "there is no setting \"", settings.begin()->first, "\"");

  std::set<const TensorImpl*> earlier, own;
  for (const Trained& each : trained_) earlier.insert(&each.parameter.impl());
  for (const Tensor& parameter : parameters) {
    require(!earlier.contains(&parameter.impl()), rule_, "a parameter is in more than one group");
    if (!own.insert(&parameter.impl()).second) continue;
    const Value entries = optimizer_state(rule_, parameter, learning_rate * rate_factor, values);
    Tensors state;
    for (const Value& entry : *entries.as<Values>()) {
      const auto [name, x] = entry_of<Tensor>(rule_, entry);
      named_[sentence({trained_.size(), ".", name})] = state.emplace_back(x);
    }
    trained_.push_back({parameter, state, values, l2, rate_factor});
  }
}

double Optimizer::current_rate() {
  if (!rate_.schedule) return learning_rate;
  require<RuntimeError>(learning_rate == rate_.now, rule_, "a schedule sets this optimizer's rate");
  return learning_rate = rate_.now = (*rate_.schedule)();
}

void Optimizer::step() {
  const double rate = current_rate();
  for (const Trained& each : trained_)
    optimizer_step(rule_, each.parameter, each.state, rate * each.rate_factor, each.settings, 0,
                   each.l2);
}

void Optimizer::clear_grad() {
  for (const Trained& each : trained_) clear_gradient(each.parameter);
}

Tensors Optimizer::parameters() const {
  Tensors all;
  for (const Trained& each : trained_) all.push_back(each.parameter);
  return all;
}

Tensors Optimizer::master_weights() const {
  Tensors all;
  for (const Trained& each : trained_) all.push_back(each.state.back());
  return all;
}

NamedTensors Optimizer::state_dict() const {
  NamedTensors in_use = named_;
  std::erase_if(in_use, [](const auto& entry) {
    return entry.first.ends_with(kMasterWeight) && entry.second.size() == 0;
  });
  return in_use;
}

void Optimizer::set_state_dict(const NamedTensors& state) {
  load_optimizer_state(parameters(), to_entries(named_), to_entries(state));
}

// SGD keeps only the master weights, which is also all that L-BFGS keeps for each parameter.
LBFGS::LBFGS(const Tensors& parameters, const LearningRate& learning_rate, LBFGSOptions options)
    : Optimizer("SGD", parameters, learning_rate), options_(std::move(options)) {}

Tensor LBFGS::step(const std::function<Tensor()>& closure) {
  Tensor first;
  const Callback evaluate = [&](const Values& /*none*/) -> Value {
    Tensor loss = closure();
    if (!first.defined()) first = loss;
    return loss;
  };
  const LBFGSOptions& o = options_;
  history_ = *lbfgs_step(parameters(), master_weights(), evaluate, history_, current_rate(),
                         o.max_iter, o.max_eval, o.tolerance_grad, o.tolerance_change,
                         o.history_size, o.line_search_fn)
                  .as<Values>();
  return first;
}

constexpr std::string_view kHistoryPrefix = "state.";

NamedTensors LBFGS::state_dict() const {
  NamedTensors state = Optimizer::state_dict();
  const Value history = lbfgs_history(parameters(), history_);
  for (const auto& [name, x] : from_entries<Tensor>("LBFGS", *history.as<Values>()))
    state[sentence({kHistoryPrefix, name})] = x;
  return state;
}

void LBFGS::set_state_dict(const NamedTensors& state) {
  NamedTensors history, rest;
  for (const auto& [name, x] : state)
    (name.starts_with(kHistoryPrefix) ? history[name.substr(kHistoryPrefix.size())] : rest[name]) =
        x;
  require(!history.empty(), "set_state_dict", "the state is that of another kind of optimizer");
  const Value copy = lbfgs_history(parameters(), to_entries(history));
  Optimizer::set_state_dict(rest);
  history_ = *copy.as<Values>();
}

}  // namespace sampan
