// The text in which the tables of operators and of rules state what they accept.
#pragma once

#include <string_view>

#include "model/graph.h"

namespace sampan::model {

/// Removes the text up to the first `separator`, and that too.
std::string_view take_until(std::string_view& text, char separator);

/// A number, a text, or a list of them with commas between.
std::string spelled(const Attribute& value);

/// A number as text that gives it back exactly.
std::string all_digits(double number);

bool is_among(std::string_view word, std::string_view words, char separator = ' ');

}  // namespace sampan::model
