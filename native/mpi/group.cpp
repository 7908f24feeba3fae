// The processes of a job, over MPI.
#include "distributed/group.h"

#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

#include "backend/cpu/threads.h"
#include "check.h"

namespace sampan {
namespace {

/// What a process is about to do. All compare theirs first, since MPI and NCCL meet a difference by
/// hanging, or by mixing up the data.
struct Intent {
  enum Kind : int64_t { kEnd, kBarrier, kAllReduce, kBroadcast, kAllGather };

  Kind kind;
  /// The reduction, or the source.
  int64_t option = 0;
  int64_t size = 0, dtype = 0, is_on_gpu = 0;

  static Intent of(Kind kind, int option, View x) {
    return {kind, option, x.size(), static_cast<int64_t>(x.dtype), x.device != kHost};
  }

  bool operator==(const Intent&) const = default;

  std::string text() const {
    if (kind <= kBarrier) return kind == kEnd ? "has ended" : "is at a barrier";
    constexpr const char* kReductions[] = {"sum", "maximum", "minimum", "product"};
    const std::string deed = kind == kAllGather ? "gathers "
                             : kind == kAllReduce
                                 ? sentence({"takes the ", kReductions[option], " of "})
                                 : sentence({"expects from process ", option, " "});
    return sentence(
        {deed, size, " elements of ", static_cast<DType>(dtype), is_on_gpu ? " on a GPU" : ""});
  }
};

/// Calls `exchange(data, count)` on pieces of `x` that MPI's `int` can count.
void in_pieces(View x, int64_t unit, const auto& exchange) {
  constexpr int64_t kPiece = 1 << 28;
  const int64_t units = x.size() * size_of(x.dtype) / unit;
  for (int64_t first = 0; first < units; first += kPiece)
    exchange(x.data + first * unit, static_cast<int>(std::min(kPiece, units - first)));
}

/// A launcher may overlook a process that ends before it has started MPI, for which the others
/// would then wait for ever.
void start_mpi() {
  const char* given = std::getenv("SAMPAN_JOIN_SECONDS");
  char* rest = nullptr;
  const double seconds = given != nullptr ? std::strtod(given, &rest) : 600;
  require(given == nullptr || (*rest == '\0' && 0 < seconds && seconds < 1e9), "init_parallel_env",
          "SAMPAN_JOIN_SECONDS must be a positive number, got \"", given ? given : "", "\"");
  std::promise<void> started;
  const std::jthread watch([seconds, done = started.get_future()] {
    if (done.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready) return;
    std::fprintf(stderr, "sampan: not every process joined within SAMPAN_JOIN_SECONDS=%g\n",
                 seconds);
    std::_Exit(1);
  });
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
  started.set_value();
}

// MPI ends the whole job at any error of its own, so no call here has a status to check.
class MpiGroup final : public Group {
 public:
  MpiGroup() {
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (!is_started) start_mpi();
    // A program that uses MPI itself keeps its own messages, and its own ending.
    MPI_Comm_dup(MPI_COMM_WORLD, &all_);
    MPI_Comm_set_errhandler(all_, MPI_ERRORS_ARE_FATAL);
    if (!is_started) {
      static MpiGroup* const only = this;
      std::atexit([] { only->end(); });
    }
    MPI_Comm_rank(all_, &rank);
    MPI_Comm_size(all_, &size);
    share_machine();
  }

  void start_all_reduce(Reduction how, View x) override {
    agree("all_reduce", Intent::of(Intent::kAllReduce, static_cast<int>(how), x));
    if (x.device != kHost) return among_gpus(x).start_all_reduce(how, x);
    const MPI_Op ops[] = {MPI_SUM, MPI_MAX, MPI_MIN, MPI_PROD};
    const MPI_Datatype type = x.dtype == DType::Float32   ? MPI_FLOAT
                              : x.dtype == DType::Float64 ? MPI_DOUBLE
                                                          : MPI_INT64_T;
    in_pieces(x, size_of(x.dtype), [&](std::byte* data, int count) {
      MPI_Iallreduce(MPI_IN_PLACE, data, count, type, ops[static_cast<int>(how)], all_,
                     &started_.emplace_back());
    });
  }

  void advance() override {
    int are_done = 0;
    MPI_Testall(std::ssize(started_), started_.data(), &are_done, MPI_STATUSES_IGNORE);
  }

  void finish() override {
    if (among_gpus_ != nullptr) among_gpus_->finish();
    if (started_.empty()) return;
    MPI_Waitall(std::ssize(started_), started_.data(), MPI_STATUSES_IGNORE);
    started_.clear();
  }

  void all_gather(View out, View x) override {
    agree("all_gather", Intent::of(Intent::kAllGather, 0, x));
    if (x.device != kHost) return among_gpus(x).all_gather(out, x);
    // A type of a piece's length whose extent is all of `x` puts each piece in its place.
    in_pieces(x, 1, [&](std::byte* data, int count) {
      MPI_Datatype piece, spaced;
      MPI_Type_contiguous(count, MPI_BYTE, &piece);
      MPI_Type_create_resized(piece, 0, x.size() * size_of(x.dtype), &spaced);
      MPI_Type_commit(&spaced);
      MPI_Allgather(data, count, MPI_BYTE, out.data + (data - x.data), 1, spaced, all_);
      for (MPI_Datatype* type : {&piece, &spaced}) MPI_Type_free(type);
    });
  }

  void broadcast(View x, int source) override {
    agree("broadcast", Intent::of(Intent::kBroadcast, source, x));
    if (x.device != kHost) return among_gpus(x).broadcast(x, source);
    in_pieces(x, 1,
              [&](std::byte* data, int count) { MPI_Bcast(data, count, MPI_BYTE, source, all_); });
  }

  void barrier() override { agree("barrier", {Intent::kBarrier}); }

 private:
  /// Unless each process has been given cores of its own, they split those of the machine.
  void share_machine() {
    MPI_Comm machine;
    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    int neighbours = 0;
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    if (std::getenv("SAMPAN_THREADS") == nullptr && thread_count() == cores)
      set_thread_count(std::max(cores / neighbours, 1));
  }

  std::vector<Intent> exchange(const Intent& own) {
    std::vector<Intent> intents(size);
    MPI_Allgather(&own, sizeof(Intent), MPI_BYTE, intents.data(), sizeof(Intent), MPI_BYTE, all_);
    has_shrunk_ = std::ranges::count(intents, Intent::kEnd, &Intent::kind) > 0;
    return intents;
  }

  void agree(std::string_view op, const Intent& own) {
    require<RuntimeError>(!has_shrunk_, op, "another process has ended");
    const std::vector<Intent> intents = exchange(own);
    for (int other = 0; other < size; ++other) {
      if (intents[other] == own) continue;
      fail<RuntimeError>(op, "process ", rank, " ", own.text(), ", but process ", other, " ",
                         intents[other].text());
    }
  }

  /// Tells the others, so that their next collective is an error and does not wait for ever.
  void end() {
    std::fflush(nullptr);
    MPI_Waitall(std::ssize(started_), started_.data(), MPI_STATUSES_IGNORE);
    started_.clear();
    if (!has_shrunk_) exchange({Intent::kEnd});
    MPI_Finalize();
  }

  Exchange& among_gpus(View x) {
    if (among_gpus_ == nullptr) among_gpus_ = &join_gpus(device_ = x.device, *this);
    require(x.device == device_, "distributed", "this process shares gpu:", device_,
            " with the others, got a tensor on gpu:", x.device);
    return *among_gpus_;
  }

  MPI_Comm all_{};
  std::vector<MPI_Request> started_;
  bool has_shrunk_ = false;
  Exchange* among_gpus_ = nullptr;
  int device_ = kHost;
};

[[gnu::constructor(101)]] void announce() {
  join_group = []() -> Group& { return *new MpiGroup; };
}

}  // namespace
}  // namespace sampan
