#include "check.h"

#include <cstdio>

namespace sampan {

Error::Error(ErrorKind kind, std::string_view op, std::string_view reason)
    : std::runtime_error(sentence({op, ": ", reason})), kind_(kind), reason_at_(op.size() + 2) {}

std::string Words::text() const {
  switch (kind_) {
    case Kind::CString:
      return c_string_;
    case Kind::View:
      return std::string(*view_);
    case Kind::String:
      return *string_;
    case Kind::Signed:
      return std::to_string(signed_);
    case Kind::Unsigned:
      return std::to_string(unsigned_);
    case Kind::DType:
      return std::string(name_of(dtype_));
    case Kind::Real: {
      char digits[32];
      std::snprintf(digits, sizeof digits, "%g", real_);
      return digits;
    }
    case Kind::Sizes:
      break;
  }
  std::string list;
  for (const int64_t size : *sizes_) list += sentence({list.empty() ? "" : ", ", size});
  return sentence({"[", list, "]"});
}

std::string sentence(std::initializer_list<Words> parts) {
  std::string text;
  for (const Words& part : parts) text += part.text();
  return text;
}

}  // namespace sampan
