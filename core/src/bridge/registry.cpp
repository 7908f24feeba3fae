#include "bridge/registry.h"

#include "bridge/arguments.h"
#include "check.h"

namespace sampan {

std::vector<std::string_view> Op::parameters() const {
  std::vector<std::string_view> names;
  for (std::string_view rest = signature; !rest.empty();) {
    names.push_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(names.back().size() + 1, rest.size()));
  }
  return names;
}

Value Op::operator()(const Values& arguments) const {
  try {
    return run(Arguments(*this, arguments));
  } catch (const Error& error) {
    // A stateful op is often plumbing that no user calls by name, so its errors choose their own.
    if (stateful || error.is_deferred) throw;
    throw Error(error.kind(), name, error.reason());
  } catch (const std::bad_alloc&) {
    fail<MemoryError>(name, "out of memory");
  } catch (const std::length_error&) {
    fail<MemoryError>(name, "out of memory");
  }
}

}  // namespace sampan
