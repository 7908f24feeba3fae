#include "model/loaded.h"

#include <mutex>

#include "files/entries.h"
#include "model/onnx.h"
#include "model/paddle/reader.h"
#include "model/program.h"
#include "model/rewrite.h"
#include "places/places.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace model {
namespace {

/// What `Program::start` gave for some weights.
struct Prepared {
  /// A write to memory that is lent to another library cannot be seen.
  bool holds_for(const Tensors& now) const {
    for (size_t i = 0; i < now.size(); ++i) {
      if (!has_same_storage(now[i], weights[i]) || now[i].layout() != weights[i].layout() ||
          inplace_version(now[i]) != versions[i] || now[i].impl().storage->is_lent) {
        return false;
      }
    }
    return backend == &default_backend();
  }

  Backend* backend;
  Tensors weights;
  Ints versions;
  Program::Frame frame;
};

struct Loaded {
  /// As it was read, but for the values of its weights.
  Model model;
  std::optional<Program> program;
  size_t weights = 0;
  std::shared_ptr<const Prepared> prepared;
  /// A handle is a tensor of this byte, and its storage owns all this.
  std::byte key{};
};

/// Guards `all_loaded` and each `prepared`.
std::mutex loaded_mutex;

/// Never destroyed, since a static tensor may outlive it.
std::map<const std::byte*, Loaded*>& all_loaded() {
  static auto& all = *new std::map<const std::byte*, Loaded*>;
  return all;
}

Loaded& loaded_of(const Tensor& handle) {
  const std::lock_guard lock(loaded_mutex);
  const auto found = all_loaded().find(handle.impl().storage->data);
  require(found != all_loaded().end(), "model", "this tensor does not stand for a model");
  return *found->second;
}

Loaded& loaded_of(const Tensor& handle, const Tensors& weights) {
  Loaded& loaded = loaded_of(handle);
  require(weights.size() == loaded.weights, "model", "it has ", loaded.weights, " weights, got ",
          weights.size());
  return loaded;
}

/// The handle, and for each weight its name, its value and whether it is a parameter.
Value opened(Model model) {
  const InDialect in_dialect(Dialect::Paddle3);
  // The graph is checked before anything rewrites it, so that no rewrite hides what it lacks.
  const Program checked(model);
  const auto loaded = std::make_shared<Loaded>();
  prune(model.graph);
  Values weights;
  for (const Weight& each : take_weights(model.graph))
    weights.push_back({each.name, each.value, each.is_parameter});
  loaded->weights = weights.size();
  loaded->model = model;
  fuse(model.graph);
  loaded->program.emplace(std::move(model));
  const Tensor handle = Tensor::borrow_read_only({&loaded->key, 1}, {1}, DType::UInt8, [loaded] {
    const std::lock_guard lock(loaded_mutex);
    all_loaded().erase(&loaded->key);
  });
  const std::lock_guard lock(loaded_mutex);
  all_loaded()[&loaded->key] = loaded.get();
  return {handle, weights};
}

std::string listed(const std::vector<Port>& ports) {
  std::string names;
  for (const Port& port : ports) names += (names.empty() ? "" : ", ") + port.name;
  return names.empty() ? "nothing" : names;
}

void check_input(const Port& port, const Tensor& x) {
  require<TypeError>(port.dtype.value_or(x.dtype()) == x.dtype(), "forward", "the input ",
                     port.name, " must be of ", port.dtype.value_or(x.dtype()), ", got ",
                     x.dtype());
  if (!port.shape) return;
  Shape wanted;
  for (const Dim& dim : *port.shape) wanted.push_back(dim.size);
  const auto fits = [](int64_t size, int64_t given) { return size < 0 || size == given; };
  require(std::ranges::equal(wanted, x.shape(), fits), "forward", "the input ", port.name,
          " must have the shape ", wanted, ", got ", x.shape());
}

Tensors ordered_inputs(const std::vector<Port>& ports, Tensors inputs, const Values& named) {
  const auto expect = [&](bool ok, const char* problem, const std::string& name) {
    if (!ok) fail<TypeError>("forward", problem, name, "; the model takes ", listed(ports));
  };
  expect(inputs.size() <= ports.size(), "too many inputs", "");
  inputs.resize(ports.size());
  for (const Value& entry : named) {
    const auto [name, x] = entry_of<Tensor>("forward", entry);
    const size_t position = std::ranges::find(ports, name, &Port::name) - ports.begin();
    expect(position < ports.size(), "there is no input ", name);
    expect(!inputs[position].defined(), "two tensors are given for ", name);
    inputs[position] = x;
  }
  for (size_t i = 0; i < ports.size(); ++i) {
    expect(inputs[i].defined(), "no tensor is given for ", ports[i].name);
    check_input(ports[i], inputs[i]);
  }
  return inputs;
}

/// While no weight wants a gradient, what depends on them alone is kept until one changes.
Program::Frame started(Loaded& loaded, const Tensors& weights) {
  const bool trains = is_grad_enabled() && !std::ranges::all_of(weights, stop_gradient);
  std::unique_lock lock(loaded_mutex);
  std::shared_ptr<const Prepared> old = loaded.prepared;
  if (!trains && old && old->holds_for(weights)) return old->frame;
  loaded.prepared = nullptr;
  lock.unlock();
  old = nullptr;
  if (trains) return loaded.program->start(weights);

  const auto fresh = std::make_shared<Prepared>(Prepared{&default_backend()});
  for (const Tensor& x : weights) {
    fresh->weights.push_back(detach(x));
    fresh->versions.push_back(inplace_version(x));
  }
  fresh->frame = loaded.program->start(fresh->weights);
  lock.lock();
  old = std::exchange(loaded.prepared, fresh);
  return fresh->frame;
}

Values described(const std::vector<Port>& ports) {
  Values all;
  for (const Port& port : ports) {
    Values shape;
    for (size_t i = 0; port.shape && i < port.shape->size(); ++i)
      shape.emplace_back((*port.shape)[i].size);
    all.push_back({port.name, port.dtype ? Value(*port.dtype) : Value(),
                   port.shape ? Value(shape) : Value()});
  }
  return all;
}

}  // namespace

Model model_of(const Tensor& handle, const Tensors& weights) {
  Model model = loaded_of(handle, weights).model;
  auto next = weights.begin();
  for (Initializer& each : model.graph.initializers) {
    if (!each.value.defined()) each.value = detach(*next++);
  }
  return model;
}

}  // namespace model

/// The handle of the model in an ONNX file, and its weights as [name, tensor, is_parameter].
/// `read_external(location, offset, length)` gives bytes of a file beside it. The weights take over
/// the memory of all those bytes, which nothing else may use.
/// @op state internal
Value load_model(const Tensor& bytes, const Callback& read_external /* = {} */) {
  const model::ReadExternal read = [&](const std::string& location, int64_t offset,
                                       int64_t length) {
    return read_external({location, offset, length}).tensor();
  };
  return model::opened(model::read_onnx(bytes, read_external ? read : nullptr));
}

/// The names of the files beside it in which an ONNX file keeps tensors.
/// @op state internal
Value external_files(const Tensor& bytes) {
  const model::Names names = model::external_locations(bytes);
  return Values(names.begin(), names.end());
}

/// The same as `load_model`, for the .json and the .pdiparams that Paddle 3 exports.
/// @op state internal
Value load_paddle_model(const Tensor& json, const Tensor& parameters) {
  return model::opened(model::read_paddle(json, parameters));
}

/// The same for a copy of a model that ends at the values named in `outputs`.
/// @op state internal
Value cut_model(const Tensor& handle, const Tensors& weights, const Values& outputs) {
  model::Model part = model::model_of(handle, weights);
  model::Names names;
  for (const Value& name : outputs) {
    require<TypeError>(name.as<std::string>(), "cut", "a value's name must be text, got ",
                       describe(name));
    names.push_back(*name.as<std::string>());
  }
  model::cut(part.graph, names);
  for (model::Initializer& each : part.graph.initializers) each.value = clone(each.value);
  return model::opened(std::move(part));
}

/// The same for a model whose products have weights of 8 or 4 `bits`. It shares the other weights.
/// If it multiplies by no matrix of floats, this is None.
/// @op state internal
Value quantize_model(const Tensor& handle, const Tensors& weights, int64_t bits) {
  model::Model smaller = model::model_of(handle, weights);
  return model::quantize(smaller.graph, bits) ? model::opened(std::move(smaller)) : Value();
}

/// A model's inputs and its outputs as [name, dtype, shape], the values that it computes as
/// [name, operator], and the entries of its metadata.
/// @op state internal
Value describe_model(const Tensor& handle) {
  const model::Model& whole = model::loaded_of(handle).model;
  Values values;
  for (const model::Node& node : whole.graph.nodes) {
    for (const std::string& name : node.outputs) {
      if (!name.empty() && node.op != "Constant") values.push_back({name, node.op});
    }
  }
  return {model::described(whole.graph.inputs), model::described(whole.graph.outputs), values,
          to_entries(whole.metadata)};
}

/// A model's outputs, for `inputs` in its order and then `named` ones as [name, tensor].
/// @op state internal
Tensors run_model(const Tensor& handle, const Tensors& weights, const Tensors& inputs,
                  const Values& named /* = {} */) {
  model::Loaded& loaded = model::loaded_of(handle, weights);
  Tensors given = model::ordered_inputs(loaded.model.graph.inputs, inputs, named);
  const InDialect in_dialect(Dialect::Paddle3);
  std::optional<OnBackend> on_backend;
  if (gpu_in_use) {
    Backend* backend = nullptr;
    for (const Tensors* tensors : {&std::as_const(given), &weights}) {
      for (const Tensor& x : *tensors) {
        if (!backend || backend->device == kHost) backend = &backend_of(x);
      }
    }
    on_backend.emplace(backend ? *backend : default_backend());
    for (Tensor& x : given) x = brought(x, default_backend());
  }
  Tensors outputs = loaded.program->run(model::started(loaded, weights), given);
  // An output may be a view of a weight or a constant, which a caller must not write to.
  for (Tensor& y : outputs) y = clone(y);
  return outputs;
}

/// The tensors whose elements make a model's ONNX file, and those that make the file
/// `external_name` beside it. Of those there are none unless the weights exceed what one file
/// holds.
/// @op state internal
std::tuple<Tensors, Tensors> save_model(const Tensor& handle, const Tensors& weights,
                                        const std::string& external_name /* = {} */) {
  return model::write_onnx(model::model_of(handle, weights), external_name);
}

}  // namespace sampan
