#include "files/entries.h"
#include "ops/op.h"
#include "training/master_weights.h"

namespace sampan {

/// Copies a saved state into the tensors that a layer or an optimizer holds. Both are [name,
/// tensor] entries. Nothing changes unless every name, shape and dtype agrees.
/// @op state internal
void load_state(const Values& held, const Values& saved) {
  constexpr std::string_view op = "set_state_dict";
  const auto targets = from_entries<Tensor>(op, held), sources = from_entries<Tensor>(op, saved);
  for (const auto& [name, x] : targets) {
    require(sources.contains(name), op, "the state lacks \"", name, "\"");
    const Tensor& value = sources.at(name);
    require(value.shape() == x.shape() && value.dtype() == x.dtype(), op, "\"", name, "\" must be ",
            describe(x), ", got ", describe(value));
  }
  for (const auto& [name, value] : sources) {
    require(targets.contains(name), op, "there is no place for \"", name, "\"");
  }
  for (const auto& [name, x] : targets) set_value(x, sources.at(name));
}

/// `load_state` for an optimizer, whose names start with a parameter's position, as "0.moment1"
/// does. A master weight that `saved` lacks starts again from its parameter.
/// @op state internal
void load_optimizer_state(const Tensors& parameters, const Values& held, const Values& saved) {
  constexpr std::string_view op = "set_state_dict";
  auto targets = from_entries<Tensor>(op, held);
  const auto sources = from_entries<Tensor>(op, saved);
  std::vector<std::pair<Tensor, Tensor>> masters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const std::string name = sentence({i, ".", kMasterWeight});
    const auto master = targets.extract(name);
    require(!master.empty(), op, "the optimizer has no \"", name, "\"");
    Tensor loaded = empty_master_weight();
    if (sources.contains(name) && is_half(parameters[i].dtype())) {
      loaded = targets[name] = zeros(parameters[i].shape(), DType::Float32);
    }
    masters.emplace_back(master.mapped(), loaded);
  }
  load_state(to_entries(targets), saved);
  for (const auto& [master, loaded] : masters) set_data(master, loaded);
}

}  // namespace sampan
