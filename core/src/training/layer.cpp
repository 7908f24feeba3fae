#include "sampan/layer.h"

#include "files/entries.h"
#include "ops/op.h"

namespace sampan::nn {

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

void Layer::set_state_dict(const NamedTensors& state) {
  load_state(to_entries(state_dict()), to_entries(state));
}

void Layer::to(Place place) {
  for (const auto& [name, x] : state_dict()) set_data(x, detach(x).to(place));
}

void Layer::train(bool training) {
  training_ = training;
  for (const auto& [name, layer] : sublayers_) layer->train(training);
}

Tensor Layer::add_parameter(const std::string& name, Tensor start) {
  set_stop_gradient(start, false);
  return parameters_.emplace_back(add_buffer(name, std::move(start)));
}

Tensor Layer::add_buffer(const std::string& name, Tensor start) {
  check_free(name);
  return tensors_[name] = std::move(start);
}

void Layer::check_free(const std::string& name) const {
  const auto has_name = [&](const auto& entry) { return entry.first == name; };
  require(!tensors_.contains(name) && std::ranges::none_of(sublayers_, has_name), "Layer",
          "the name \"", name, "\" is taken");
}

}  // namespace sampan::nn
