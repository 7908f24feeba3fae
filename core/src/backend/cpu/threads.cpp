// The caller works too, and takes whatever no worker has begun. So it never sleeps, which a
// browser's main thread may not do, and a worker that is late or gone delays nothing.
#include "backend/cpu/threads.h"

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "check.h"

namespace sampan {
namespace {

/// A worker stays awake for this long after a job, since in training the next one is near.
constexpr std::chrono::microseconds kVigil(400);

thread_local bool is_in_job = false;

#ifdef __linux__
int current_core() { return sched_getcpu(); }

/// Linux often wakes a thread on the core of the one that woke it, above all in a virtual machine,
/// and lets them share that core for milliseconds.
void leave_core(int core) {
  cpu_set_t allowed;
  if (core < 0 || core != current_core() || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}
#else
int current_core() { return -1; }
void leave_core(int /*core*/) {}
#endif

class Job {
 public:
  Job(int parts, int threads, void (*run)(const void*, int), const void* body)
      : parts_(parts), threads_(threads), run_(run), body_(body), failed_part_(parts) {
    for (int thread = 0; thread < threads; ++thread) next_[thread] = first_of(thread);
  }

  /// A thread starts on its own share, whose data it may still have in its cache from the last op.
  void work(int thread) {
    is_in_job = true;
    for (int i = 0; i < threads_; ++i) {
      const int owner = (thread + i) % threads_;
      for (int part; (part = next_[owner]++) < first_of(owner + 1);) attempt(part);
    }
    is_in_job = false;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  int first_of(int thread) const { return part_start(parts_, thread, threads_); }

  void attempt(int part) {
    try {
      run_(body_, part);
    } catch (...) {
      const std::lock_guard lock(failing_);
      if (part < failed_part_) failed_part_ = part, failure_ = std::current_exception();
    }
  }

  int parts_, threads_;
  std::atomic<int> next_[kMaxThreads];
  void (*run_)(const void*, int);
  const void* body_;
  std::mutex failing_;
  int failed_part_;
  std::exception_ptr failure_;
};

class alignas(64) Worker {
 public:
  explicit Worker(int number) {
    std::thread([this, number] { serve(number); }).detach();
  }

  void offer(Job& job) {
    job_ = &job;
    state_ = kOffered;
    if (!is_asleep_) return;
    const std::lock_guard lock(sleeping_);
    waker_core_ = current_core();
    woken_.notify_one();
  }

  /// Takes the offer back, or else waits until the worker is done with it.
  void withdraw() {
    if (change(kOffered, kIdle)) return;
    while (state_ != kIdle) std::this_thread::yield();
  }

 private:
  enum State : int { kIdle, kOffered, kWorking };

  bool change(State from, State to) { return state_.compare_exchange_strong(from, to); }

  [[noreturn]] void serve(int number) {
    while (true) {
      await_offer();
      if (!change(kOffered, kWorking)) continue;
      job_->work(number);
      state_ = kIdle;
    }
  }

  void await_offer() {
    for (const auto end = std::chrono::steady_clock::now() + kVigil; state_ != kOffered;) {
      if (std::chrono::steady_clock::now() > end) return sleep();
      std::this_thread::yield();
    }
  }

  /// Even an offer that is gone by then ends the sleep, since more are likely to follow it.
  void sleep() {
    std::unique_lock lock(sleeping_);
    is_asleep_ = true;
    if (state_ != kOffered) woken_.wait(lock);
    is_asleep_ = false;
    const int shared = std::exchange(waker_core_, -1);
    lock.unlock();
    leave_core(shared);
  }

  std::atomic<State> state_ = kIdle;
  std::atomic<bool> is_asleep_ = false;
  Job* job_ = nullptr;
  int waker_core_ = -1;
  std::mutex sleeping_;
  std::condition_variable woken_;
};

/// It is never destroyed, and its threads do not keep the program from ending.
struct Pool {
  /// Held for the length of a job. A second caller meanwhile does its own work alone.
  std::mutex in_use;
  std::vector<std::unique_ptr<Worker>> workers;

  /// Tries to have this many threads, the caller among them, and tells how many of those there are.
  int staff(int threads) {
    try {
      workers.reserve(threads);
      while (std::ssize(workers) + 1 < threads)
        workers.push_back(std::make_unique<Worker>(workers.size() + 1));
      return threads;
    } catch (const std::system_error&) {
      return std::ssize(workers) + 1;
    }
  }
};

Pool& pool() {
  static Pool* current = [] {
    // The child of a fork has none of the workers.
    pthread_atfork(nullptr, nullptr, [] { current = new Pool; });
    return new Pool;
  }();
  return *current;
}

int default_count() {
#ifdef __wasm__
  return 1;  // The loader knows how many workers it has prepared.
#else
  if (const char* given = std::getenv("SAMPAN_THREADS"); given != nullptr && *given != '\0') {
    const std::string_view text = given;
    int count = 0;
    const bool is_number = std::from_chars(text.begin(), text.end(), count).ptr == text.end();
    require(is_number && 1 <= count && count <= kMaxThreads, "threads",
            "SAMPAN_THREADS must be a number from 1 to ", kMaxThreads, ", got \"", text, "\"");
    return count;
  }
  int cores = std::thread::hardware_concurrency();
#ifdef __linux__
  if (cpu_set_t own; sched_getaffinity(0, sizeof own, &own) == 0) cores = CPU_COUNT(&own);
#endif
  return std::clamp(cores, 1, kMaxThreads);
#endif
}

/// 0 until it is first needed.
std::atomic<int> chosen_count = 0;

}  // namespace

int thread_count() {
  if (chosen_count == 0) chosen_count = default_count();
  return chosen_count;
}

bool set_thread_count(int count) {
  const std::lock_guard lock(pool().in_use);
  if (pool().staff(count) < count) return false;
  chosen_count = count;
  return true;
}

int threads_for(int64_t cost) {
  return cost < 2 * kGrain || is_in_job ? 1 : std::min<int64_t>(cost / kGrain, thread_count());
}

void run_parts(int parts, void (*run)(const void*, int), const void* body) {
  Pool& shared = pool();
  const std::unique_lock lock(shared.in_use, std::try_to_lock);
  const int threads = lock ? shared.staff(std::min(parts, thread_count())) : 1;
  Job job(parts, threads, run, body);
  for (int i = 1; i < threads; ++i) shared.workers[i - 1]->offer(job);
  job.work(0);
  for (int i = 1; i < threads; ++i) shared.workers[i - 1]->withdraw();
  job.rethrow();
}

}  // namespace sampan
