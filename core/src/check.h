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

/// A piece of a message: text, a number, a dtype or a list of sizes. It borrows what it is given,
/// so that the code which makes one has nothing to free.
class Words {
 public:
  Words(const char* text) : kind_(Kind::CString), c_string_(text) {}
  Words(const std::string_view& text) : kind_(Kind::View), view_(&text) {}
  Words(const std::string& text) : kind_(Kind::String), string_(&text) {}
  Words(std::signed_integral auto number) : kind_(Kind::Signed), signed_(number) {}
  Words(std::unsigned_integral auto number) : kind_(Kind::Unsigned), unsigned_(number) {}
  Words(double number) : kind_(Kind::Real), real_(number) {}
  Words(DType dtype) : kind_(Kind::DType), dtype_(dtype) {}
  Words(const Ints& sizes) : kind_(Kind::Sizes), sizes_(&sizes) {}

  std::string text() const;

 private:
  enum class Kind : uint8_t { CString, View, String, Signed, Unsigned, Real, DType, Sizes };

  Kind kind_;
  union {
    const char* c_string_;
    const std::string_view* view_;
    const std::string* string_;
    int64_t signed_;
    uint64_t unsigned_;
    double real_;
    DType dtype_;
    const Ints* sizes_;
  };
};

std::string sentence(std::initializer_list<Words> parts);

template <class E>
[[noreturn, gnu::noinline]] void throw_words(Words op, std::initializer_list<Words> parts) {
  throw E(op.text(), sentence(parts));
}

/// Numbers and literals go by value, which takes a caller less code than their addresses do.
template <class T>
using Passed =
    std::conditional_t<std::is_scalar_v<std::decay_t<const T>>, std::decay_t<const T>, const T&>;

template <class E, class Name, class... Parts>
[[noreturn, gnu::noinline]] void throw_parts(Name op, Parts... parts) {
  throw_words<E>(op, {parts...});
}

template <class E = ValueError, class Name, class... Parts>
[[noreturn, gnu::always_inline]] inline void fail(const Name& op, const Parts&... parts) {
  throw_parts<E, Passed<Name>, Passed<Parts>...>(op, parts...);
}

template <class E = ValueError, class Name, class... Parts>
[[gnu::always_inline]] inline void require(bool ok, const Name& op, const Parts&... parts) {
  if (!ok) fail<E>(op, parts...);
}

}  // namespace sampan
