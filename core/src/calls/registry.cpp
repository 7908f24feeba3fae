#include "calls/registry.h"

#include "calls/call.h"
#include "check.h"

namespace sampan {

Value Op::operator()(const Values& arguments, std::optional<Dialect> dialect) const {
  try {
    return Call{*this, arguments, dialect}.start();
  } catch (const Error& error) {
    // A stateful op is often one that no user calls by name, so its errors choose their own.
    if (stateful || error.is_deferred) throw;
    throw Error(error.kind(), name, error.reason());
  } catch (const std::bad_alloc&) {
    fail<MemoryError>(name, "out of memory");
  } catch (const std::length_error&) {
    fail<MemoryError>(name, "out of memory");
  }
}

}  // namespace sampan
