#include <utility>

#include "check.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

int64_t dialect = 3;
thread_local int64_t thread_dialect = 0;

}  // namespace

/// Chooses the Paddle to behave as: 3 for Paddle 3.3, or 2 for Paddle 2.3.
/// @op state
void set_dialect(int64_t version) {
  require(version == 2 || version == 3, "set_dialect", "the dialects are 2 and 3, got ", version);
  dialect = version;
}

/// The Paddle that Sampan behaves as: 2 or 3.
/// @op state
int64_t get_dialect() { return thread_dialect != 0 ? thread_dialect : dialect; }

/// Gives this thread a dialect of its own, or with 0 none. Returns the one that it had.
/// @op state internal
int64_t exchange_thread_dialect(int64_t version) { return std::exchange(thread_dialect, version); }

}  // namespace sampan
