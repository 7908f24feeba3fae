#include "calls/dialect.h"

#include <atomic>

#include "check.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

std::atomic<Dialect> chosen_dialect = Dialect::Paddle3;
thread_local const Dialect* current_dialect = nullptr;

}  // namespace

Dialect default_dialect() { return chosen_dialect.load(std::memory_order_relaxed); }

Dialect call_dialect() { return current_dialect != nullptr ? *current_dialect : default_dialect(); }

InDialect::InDialect(Dialect dialect)
    : dialect_(dialect), current_(&current_dialect), outer_(*current_) {
  *current_ = &dialect_;
}

/// Chooses the Paddle to behave as: 3 for Paddle 3.3, or 2 for Paddle 2.3.
/// @op state
void set_dialect(int64_t version) {
  require(version == 2 || version == 3, "set_dialect", "the dialects are 2 and 3, got ", version);
  chosen_dialect = version == 2 ? Dialect::Paddle2 : Dialect::Paddle3;
}

/// The Paddle that Sampan behaves as: 2 or 3.
/// @op state
int64_t get_dialect() { return call_dialect() == Dialect::Paddle2 ? 2 : 3; }

}  // namespace sampan
