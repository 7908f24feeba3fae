#include "check.h"
#include "sampan/ops.h"

namespace sampan {
namespace {

int64_t dialect = 3;

}  // namespace

/// Chooses the Paddle to behave as: 3 for Paddle 3.3, or 2 for Paddle 2.3.
/// @op state
void set_dialect(int64_t version) {
  require(version == 2 || version == 3, "set_dialect", "the dialects are 2 and 3, got ", version);
  dialect = version;
}

/// The Paddle that Sampan behaves as: 2 or 3.
/// @op state
int64_t get_dialect() { return dialect; }

}  // namespace sampan
