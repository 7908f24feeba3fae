#pragma once

#include "calls/registry.h"
#include "places/places.h"

namespace sampan {

/// Picks the place of one call, and for as long as it lives makes new tensors there. That is the
/// first GPU among the call's tensors, where a pinned one counts for this process's own. An op that
/// changes or inspects its first tensor runs where that is.
class Placement {
 public:
  Placement(const Op& op, const Values& arguments);

  /// The arguments with their tensors at that place. A stateful op gets them unmoved.
  const Values& arguments() const { return moved_.empty() ? given_ : moved_; }
  /// An op may have written to a copy, as batch norm does to its running mean.
  void write_back() const;

 private:
  void notice(const Value& argument);
  void bring(Value& argument);

  const Values& given_;
  bool follows_first_;
  Backend* backend_ = nullptr;
  bool is_mixed_ = false;
  std::optional<OnBackend> scope_;
  Values moved_;
  std::vector<std::pair<Tensor, Tensor>> copies_;
};

}  // namespace sampan
