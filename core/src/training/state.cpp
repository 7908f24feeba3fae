#include "files/entries.h"
#include "ops/op.h"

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

}  // namespace sampan
