// How the library refuses an argument: `require(ok, "matmul", "inner sizes must agree, got ", …)`.
#pragma once

#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "sampan/dtype.h"
#include "sampan/error.h"
#include "sampan/shape.h"

namespace sampan {

/// A piece of a message: text, a number, a dtype or a list of sizes.
struct Words {
  Words(const char* part) : text(part) {}
  Words(std::string_view part) : text(part) {}
  Words(std::string part) : text(std::move(part)) {}
  Words(std::integral auto number) : text(std::to_string(number)) {}
  Words(double number);
  Words(DType dtype) : text(name_of(dtype)) {}
  Words(const Ints& sizes);

  std::string text;
};

std::string sentence(std::initializer_list<Words> parts);

template <class E = ValueError, class... Parts>
[[noreturn, gnu::noinline]] void fail(std::string_view op, const Parts&... parts) {
  throw E(op, sentence({Words(parts)...}));
}

template <class E = ValueError, class... Parts>
[[gnu::always_inline]] inline void require(bool ok, std::string_view op, const Parts&... parts) {
  // Arrays decay here, so that messages of different lengths share one `fail`.
  if (!ok) fail<E, std::decay_t<const Parts>...>(op, parts...);
}

}  // namespace sampan
