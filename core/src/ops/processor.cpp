// How the kernels use the processor.
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "ops/op.h"

namespace sampan {

/// The number of threads among which a large op is shared, counting the caller's.
/// @op state
int64_t get_num_threads() { return thread_count(); }

/// Sets the number of threads among which a large op is shared, counting the caller's.
/// @op state
void set_num_threads(int64_t count) {
  require(1 <= count && count <= kMaxThreads, "set_num_threads", "the count must be from 1 to ",
          kMaxThreads, ", got ", count);
  require<RuntimeError>(set_thread_count(count), "set_num_threads", count,
                        " threads cannot be started here");
}

/// The vector instructions that the kernels use, such as "avx2" or "relaxed-simd".
/// @op state
std::string get_instruction_set() { return std::string(cpu_backend().instruction_set()); }

}  // namespace sampan
