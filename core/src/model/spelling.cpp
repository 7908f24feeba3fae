#include "model/spelling.h"

#include <cstdio>

#include "check.h"

namespace sampan::model {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

std::string spelled(const Attribute& value) {
  if (const auto* x = std::get_if<int64_t>(&value)) return std::to_string(*x);
  if (const auto* x = std::get_if<double>(&value)) return sentence({*x});
  if (const auto* x = std::get_if<std::string>(&value)) return *x;
  std::string text;
  if (const auto* integers = std::get_if<Ints>(&value)) {
    for (const int64_t x : *integers) text += sentence({",", x});
  } else if (const auto* reals = std::get_if<Floats>(&value)) {
    for (const double x : *reals) text += sentence({",", x});
  } else if (const auto* names = std::get_if<Names>(&value)) {
    for (const std::string& x : *names) text += sentence({",", x});
  }
  return text.erase(0, 1);
}

std::string all_digits(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%.17g", number);
  return text;
}

bool is_among(std::string_view word, std::string_view words, char separator) {
  while (!words.empty()) {
    if (take_until(words, separator) == word) return true;
  }
  return false;
}

}  // namespace sampan::model
