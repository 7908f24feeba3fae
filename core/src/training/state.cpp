#include "files/entries.h"
#include "ops/op.h"
#include "training/master_weights.h"

namespace sampan {

/// Copies a saved state into the tensors that a layer or an optimizer holds. Both are [name,
/// tensor] entries, and a held tensor with several names needs only one of them. With `strict`,
/// every name and shape must agree, and without `cast` every dtype, or nothing changes. Gives the
/// held names that got no value, and the saved ones that were not used.
/// @op state internal
Value load_state(const Values& held, const Values& saved, bool strict /* = true */,
                 bool cast /* = false */) {
  constexpr std::string_view op = "set_state_dict";
  const auto targets = from_entries<Tensor>(op, held);
  auto unused = from_entries<Tensor>(op, saved);
  std::map<const TensorImpl*, std::pair<Tensor, Tensor>> copies;
  for (const auto& [name, x] : targets) {
    if (!unused.contains(name)) continue;
    const Tensor value = unused.at(name);
    const bool fits = value.shape() == x.shape();
    if (!fits && !strict) continue;
    require(fits && (value.dtype() == x.dtype() || cast), op, "\"", name, "\" must be ",
            describe(x), ", got ", describe(value));
    require<TypeError>(kind_of(value.dtype()) <= kind_of(x.dtype()), op, "\"", name, "\" is ",
                       x.dtype(), ", which cannot hold the saved ", value.dtype());
    copies[&x.impl()] = {x, astype(detach(value), x.dtype())};
    unused.erase(name);
  }
  Values missing, unexpected;
  for (const auto& [name, x] : targets) {
    if (copies.contains(&x.impl())) continue;
    require(!strict, op, "the state lacks \"", name, "\"");
    missing.emplace_back(name);
  }
  for (const auto& [name, value] : unused) {
    require(!strict, op, "there is no place for \"", name, "\"");
    unexpected.emplace_back(name);
  }
  for (const auto& [address, copy] : copies) set_value(copy.first, copy.second);
  return {missing, unexpected};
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
