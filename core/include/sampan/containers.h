/// Layers that hold other layers.
#pragma once

#include "sampan/layer.h"

namespace sampan::nn {

/// Layers under their positions.
class LayerList : public Layer {
 public:
  /// Give the layers in braces: only then does C++ make them, and so draw their weights, in order.
  template <std::derived_from<Layer>... Layers>
  explicit LayerList(Layers... layers) {
    (append(std::move(layers)), ...);
  }

  template <std::derived_from<Layer> L>
  L& append(L layer) {
    return add_sublayer(std::to_string(size()), std::move(layer));
  }
  size_t size() const { return sublayers().size(); }
  /// Throws IndexError unless there is such a layer, and TypeError unless it is an `L`.
  template <std::derived_from<Layer> L = Layer>
  L& at(size_t position) const {
    return sublayer<L>(std::to_string(position));
  }
  Layer& operator[](size_t position) const { return at(position); }
};

/// Layers under their names.
class LayerDict : public Layer {
 public:
  template <std::derived_from<Layer> L>
  L& insert(const std::string& name, L layer) {
    return add_sublayer(name, std::move(layer));
  }
  size_t size() const { return sublayers().size(); }
  /// Throws IndexError unless there is such a layer, and TypeError unless it is an `L`.
  template <std::derived_from<Layer> L = Layer>
  L& at(const std::string& name) const {
    return sublayer<L>(name);
  }
  Layer& operator[](const std::string& name) const { return at(name); }
};

/// Layers that run one after another.
class Sequential : public LayerList {
 public:
  using LayerList::LayerList;

  Tensor forward(const Tensor& x) override {
    Tensor y = x;
    for (const auto& [name, layer] : sublayers()) y = layer->forward(y);
    return y;
  }
};

/// A layer with no state, made of a function or a lambda.
template <class F>
class Function : public Layer {
 public:
  explicit Function(F function) : function_(std::move(function)) {}
  Tensor forward(const Tensor& x) override { return function_(x); }

 private:
  F function_;
};

}  // namespace sampan::nn
