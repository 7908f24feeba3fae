// Sharing a kernel's work among threads.
#pragma once

#include <algorithm>
#include <cstdint>

namespace sampan {

inline constexpr int kMaxThreads = 256;

/// How many threads kernels use, counting the caller's.
int thread_count();
/// Starts the threads that are missing. Returns false, and keeps the count, if it cannot.
bool set_thread_count(int count);

/// Costs count elements of a plain map. Less than this is not worth handing to another thread.
inline constexpr int64_t kGrain = 1 << 15;

/// How many threads work of this cost can keep busy. It is 1 within work that is already shared.
int threads_for(int64_t cost);

/// Calls `run(body, part)` once for each part, and returns when all have ended. If some throw, so
/// does this, with the error of the first.
void run_parts(int parts, void (*run)(const void* body, int part), const void* body);

template <class Body>
void each_part(int parts, const Body& body) {
  if (parts == 1) return body(0);
  const auto run = [](const void* f, int part) { (*static_cast<const Body*>(f))(part); };
  run_parts(parts, run, &body);
}

/// Where a part begins, when `count` items are shared evenly.
inline int64_t part_start(int64_t count, int part, int parts) {
  return count / parts * part + std::min<int64_t>(count % parts, part);
}

/// Calls `body(begin, end)` on ranges that cover `count` items, which together have this cost.
template <class Body>
void each_range(int64_t count, int64_t cost, const Body& body) {
  const int threads = cost < 2 * kGrain ? 1 : threads_for(cost);
  // Several parts for each thread balance the load.
  const int64_t each = std::min<int64_t>(cost / kGrain / threads, 4);
  const int parts = threads == 1 ? 1 : std::clamp<int64_t>(count, 1, threads * each);
  each_part(parts, [&](int part) {
    if (parts == 1) return body(0, count);
    body(part_start(count, part, parts), part_start(count, part + 1, parts));
  });
}

}  // namespace sampan
