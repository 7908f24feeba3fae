#pragma once

#include "model/in_place.h"
#include "model/paddle/translation.h"

namespace sampan::model::paddle {

inline constexpr std::string_view kJitLoad = "jit.load";

/// The tensors in a .pdiparams file, which has those that the program `declares` in the order of
/// their names.
std::vector<Initializer> read_parameters(const FileBytes& file,
                                         const std::map<std::string, Variable>& declares);

}  // namespace sampan::model::paddle
