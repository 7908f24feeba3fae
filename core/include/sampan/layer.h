#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sampan/error.h"
#include "sampan/files.h"

namespace sampan {

/// Layers that this thread makes until the end of the scope neither draw nor hold their random
/// weights. Using one is an error until `set_state_dict` has given it values.
class LazyGuard {
 public:
  LazyGuard();
  ~LazyGuard();
  LazyGuard(const LazyGuard&) = delete;
  LazyGuard& operator=(const LazyGuard&) = delete;

 private:
  bool previous_;
};

}  // namespace sampan

namespace sampan::nn {

struct LoadOptions {
  /// If false, what is missing, left over or of another shape is skipped and reported.
  bool strict = true;
  /// Whether a saved tensor may have another dtype, if that is not of a higher kind.
  bool cast = false;
};

struct IncompatibleKeys {
  std::vector<std::string> missing_keys, unexpected_keys;
};

/// A part of a network. A subclass adds its tensors and sublayers as it is made, and defines
/// `forward`.
class Layer {
 public:
  Layer() = default;
  Layer(Layer&&) = default;
  Layer& operator=(Layer&&) = default;
  virtual ~Layer() = default;

  /// A layer that needs more than one tensor has its own `operator()`, and this throws TypeError.
  virtual Tensor forward(const Tensor& x);
  Tensor operator()(const Tensor& x) { return forward(x); }

  /// The tensors to train, of this layer and of those within it, once each.
  Tensors parameters() const;
  /// Parameters and buffers under the paths that Paddle gives them, such as "0.weight".
  NamedTensors state_dict() const;
  /// Copies a state in. Throws, and changes nothing, unless it fits as `options` ask.
  IncompatibleKeys set_state_dict(const NamedTensors& state, LoadOptions options = {});

  /// Moves every parameter and buffer. They stay the same tensors, so an optimizer still holds
  /// them.
  void to(Place place);

  /// Sets the mode of this layer and of those within it, which dropout and batch norm heed.
  void train(bool training = true);
  void eval() { train(false); }
  bool training() const { return training_; }

 protected:
  /// An undefined tensor is left out.
  Tensor add_parameter(const std::string& name, Tensor start);
  /// A tensor that is saved, but not trained.
  Tensor add_buffer(const std::string& name, Tensor start);

  /// The reference stays valid when this layer is moved. An empty `name` adds nothing to paths.
  template <std::derived_from<Layer> L>
  L& add_sublayer(const std::string& name, L layer) {
    check_free(name);
    return static_cast<L&>(
        *sublayers_.emplace_back(name, std::make_unique<L>(std::move(layer))).second);
  }

  using Sublayers = std::vector<std::pair<std::string, std::unique_ptr<Layer>>>;
  const Sublayers& sublayers() const { return sublayers_; }
  template <std::derived_from<Layer> L>
  L& sublayer(const std::string& name) const {
    if (auto* layer = dynamic_cast<L*>(&sublayer_named(name))) return *layer;
    throw TypeError("Layer", "the sublayer \"" + name + "\" is of another class");
  }

 private:
  Layer& sublayer_named(const std::string& name) const;
  void check_free(const std::string& name) const;

  NamedTensors tensors_;
  Tensors parameters_;
  Sublayers sublayers_;
  bool training_ = true;
};

}  // namespace sampan::nn
