// Lists that are written as one text, which keeps the tables of the export small.
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>
#include <string_view>

namespace sampan::tracing {

/// Removes the first word of `text`, and gives it.
inline std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

inline bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (take_word(words) == word) return true;
  }
  return false;
}

/// A number with all its digits.
inline std::string spelled(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%.17g", number);
  return text;
}

}  // namespace sampan::tracing
