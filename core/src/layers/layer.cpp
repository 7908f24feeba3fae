#include "sampan/layer.h"

#include <algorithm>

#include "files/entries.h"
#include "sampan/ops.h"

namespace sampan {

LazyGuard::LazyGuard() : previous_(exchange_lazy(true)) {}

LazyGuard::~LazyGuard() { exchange_lazy(previous_); }

}  // namespace sampan

namespace sampan::nn {

Tensor Layer::forward(const Tensor& /*x*/) {
  fail<TypeError>("forward", "this layer does not map one tensor to one tensor");
}

Tensors Layer::parameters() const {
  Tensors all = parameters_;
  for (const auto& [name, layer] : sublayers_) {
    for (const Tensor& parameter : layer->parameters()) {
      const auto is_same = [&](const Tensor& x) { return &x.impl() == &parameter.impl(); };
      if (std::ranges::none_of(all, is_same)) all.push_back(parameter);
    }
  }
  return all;
}

NamedTensors Layer::state_dict() const {
  NamedTensors state = tensors_;
  for (const auto& [name, layer] : sublayers_) {
    for (const auto& [path, x] : layer->state_dict())
      state[name.empty() ? path : sentence({name, ".", path})] = x;
  }
  return state;
}

IncompatibleKeys Layer::set_state_dict(const NamedTensors& state, LoadOptions options) {
  const Value lists =
      load_state(to_entries(state_dict()), to_entries(state), options.strict, options.cast);
  const auto names = [&](size_t list) {
    std::vector<std::string> found;
    for (const Value& name : *lists.as<Values>()->at(list).as<Values>())
      found.push_back(*name.as<std::string>());
    return found;
  };
  return {names(0), names(1)};
}

void Layer::to(Place place) {
  for (const auto& [name, x] : state_dict()) set_data(x, detach(x).to(place));
}

void Layer::train(bool training) {
  training_ = training;
  for (const auto& [name, layer] : sublayers_) layer->train(training);
}

Tensor Layer::add_parameter(const std::string& name, Tensor start) {
  if (!start.defined()) return start;
  set_stop_gradient(start, false);
  return parameters_.emplace_back(add_buffer(name, std::move(start)));
}

Tensor Layer::add_buffer(const std::string& name, Tensor start) {
  check_free(name);
  return tensors_[name] = std::move(start);
}

Layer& Layer::sublayer_named(const std::string& name) const {
  const auto found = std::ranges::find(sublayers_, name, &Sublayers::value_type::first);
  require<IndexError>(found != sublayers_.end(), "Layer", "there is no sublayer \"", name, "\"");
  return *found->second;
}

void Layer::check_free(const std::string& name) const {
  const auto has_name = [&](const auto& entry) { return entry.first == name; };
  require(!tensors_.contains(name) && std::ranges::none_of(sublayers_, has_name), "Layer",
          "the name \"", name, "\" is taken");
}

}  // namespace sampan::nn
