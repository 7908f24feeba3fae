#include "check.h"

#include <cstdio>

namespace sampan {

Error::Error(ErrorKind kind, std::string_view op, std::string_view reason)
    : std::runtime_error(sentence({op, ": ", reason})), kind_(kind), reason_at_(op.size() + 2) {}

Words::Words(double number) {
  char digits[32];
  text.assign(digits, std::snprintf(digits, sizeof digits, "%g", number));
}

Words::Words(const Ints& sizes) : text("[") {
  for (const int64_t size : sizes) text += (text.size() > 1 ? ", " : "") + std::to_string(size);
  text += "]";
}

std::string sentence(std::initializer_list<Words> parts) {
  std::string text;
  for (const Words& part : parts) text += part.text;
  return text;
}

}  // namespace sampan
