// What the generated entry of each op does before it calls the op, once a GPU is in use:
//
//     Placement here(Placement::kFastest, x, y);
//     return add(here(x), here(y));
//
// The op then finds its tensors in one place, which is also where it makes new ones.
#pragma once

#include <forward_list>

#include "places/places.h"
#include "sampan/value.h"

namespace sampan {

class Placement {
 public:
  enum Rule : uint8_t {
    /// The first GPU among the tensors, where a pinned one counts for this process's own.
    kFastest,
    /// The place of the first tensor, for an op that changes or inspects it.
    kFirst,
  };

  template <class... Arguments>
  explicit Placement(Rule rule, const Arguments&... arguments) : rule_(rule) {
    (notice(arguments), ...);
    if (backend_ != nullptr) scope_.emplace(*backend_);
  }
  ~Placement() noexcept(false) {
    if (!copies_.empty()) write_back();
  }

  /// The argument, with its tensors at the chosen place.
  template <class Argument>
  const Argument& operator()(const Argument& argument) {
    return is_mixed_ ? bring(argument) : argument;
  }

 private:
  void notice(const Tensor& x);
  void notice(const Operand& x);
  void notice(const Value& x);
  template <class Item>
  void notice(const std::vector<Item>& items) {
    for (const Item& item : items) notice(item);
  }

  const Tensor& bring(const Tensor& x);
  const Operand& bring(const Operand& x);
  const Value& bring(const Value& x);
  const Values& bring(const Values& items);
  const Tensors& bring(const Tensors& items);

  /// An op may write to a tensor, as batch norm does to its running mean.
  void write_back();

  Rule rule_;
  Backend* backend_ = nullptr;
  bool is_mixed_ = false;
  std::optional<OnBackend> scope_;
  std::forward_list<std::pair<Tensor, Tensor>> copies_;
  std::forward_list<std::variant<Operand, Value, Values, Tensors>> arguments_;
};

}  // namespace sampan
