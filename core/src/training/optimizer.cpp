#include "sampan/optimizer.h"

#include <set>

#include "files/entries.h"
#include "ops/op.h"
#include "training/master_weights.h"
#include "training/update_rules.h"

namespace sampan {

Optimizer::Optimizer(std::string rule, const Tensors& parameters, double learning_rate,
                     const std::map<std::string, double>& settings)
    : learning_rate(learning_rate), rule_(std::move(rule)) {
  std::map<std::string, double> unread = settings;
  const auto take = [&](std::string_view name, double default_value) {
    const auto given = unread.extract(std::string(name));
    return given ? given.mapped() : default_value;
  };
  for (const Setting& setting : update_rule(rule_).settings) {
    settings_.push_back(take(setting.name, setting.default_value));
  }
  l2_ = take("weight_decay", 0);
  if (!unread.empty()) fail(rule_, "there is no setting \"", unread.begin()->first, "\"");
  require(!parameters.empty(), rule_, "the list of parameters is empty");

  std::set<const TensorImpl*> seen;
  for (const Tensor& parameter : parameters) {
    if (!seen.insert(&parameter.impl()).second) continue;
    const Value entries = optimizer_state(rule_, parameter, learning_rate, settings_);
    Tensors state;
    for (const Value& entry : *entries.as<Values>()) {
      const auto [name, x] = entry_of<Tensor>(rule_, entry);
      named_[sentence({trained_.size(), ".", name})] = state.emplace_back(x);
    }
    trained_.push_back({parameter, state});
  }
}

void Optimizer::step() {
  for (const auto& [parameter, state] : trained_) {
    optimizer_step(rule_, parameter, state, learning_rate, settings_, 0, l2_);
  }
}

void Optimizer::clear_grad() {
  for (const Trained& each : trained_) clear_gradient(each.parameter);
}

NamedTensors Optimizer::state_dict() const {
  NamedTensors in_use = named_;
  std::erase_if(in_use, [](const auto& entry) {
    return entry.first.ends_with(kMasterWeight) && entry.second.size() == 0;
  });
  return in_use;
}

void Optimizer::set_state_dict(const NamedTensors& state) {
  Tensors parameters;
  for (const Trained& each : trained_) parameters.push_back(each.parameter);
  load_optimizer_state(parameters, to_entries(named_), to_entries(state));
}

}  // namespace sampan
