// The C library's strtod computes in floats of 128 bits, whose emulation would add 7 KB to the
// download. This one asks JavaScript, which rounds alike. It reads no hexadecimal numbers.
#include <emscripten.h>
#include <strings.h>

#include <cmath>
#include <cstring>

EM_JS_DEPS(parse_float, "$UTF8ToString");
EM_JS(double, parse_float, (const char* text, int length),
      { return parseFloat(UTF8ToString(text, length)); });

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker chose it.
extern "C" double __wrap_strtod(const char* text, char** end) {
  const auto past_sign = [](const char* at) { return at + (*at == '+' || *at == '-'); };
  const auto past_digits = [](const char* at) { return at + std::strspn(at, "0123456789"); };
  const auto ending = [&](const char* at, double value) {
    if (end != nullptr) *end = const_cast<char*>(at);
    return value;
  };
  const char *start = text + std::strspn(text, " \t\n\v\f\r"), *first = past_sign(start);
  if (strncasecmp(first, "inf", 3) == 0)
    return ending(first + 3, *start == '-' ? -HUGE_VAL : HUGE_VAL);
  if (strncasecmp(first, "nan", 3) == 0) return ending(first + 3, NAN);
  const char *point = past_digits(first), *last = *point == '.' ? past_digits(point + 1) : point;
  if (point == first && last <= point + 1) return ending(text, 0);
  if (*last == 'e' || *last == 'E') {
    const char* exponent = past_sign(last + 1);
    if (past_digits(exponent) > exponent) last = past_digits(exponent);
  }
  return ending(last, parse_float(start, static_cast<int>(last - start)));
}
