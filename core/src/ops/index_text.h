#pragma once

#include <string_view>

#include "sampan/value.h"

namespace sampan {

/// Reads an index as Python writes it, such as "1:, ..., None, ::-1", for languages without slices.
Values parse_index(std::string_view text);

}  // namespace sampan
