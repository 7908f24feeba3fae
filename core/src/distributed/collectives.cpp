// What the processes of a job do together. For one that runs alone, each leaves things as they are.
#include <cstdlib>

#include "distributed/group.h"
#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// Whether this is one of several processes, by the variables that MPICH, Open MPI and Slurm set.
bool has_company() {
  for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* size = std::getenv(name)) return std::string_view(size) != "1";
  }
  return false;
}

Reduction reduction_named(const std::string& name) {
  if (name == "max") return Reduction::Max;
  if (name == "min") return Reduction::Min;
  if (name == "prod") return Reduction::Product;
  require(name == "sum" || name == "avg", "all_reduce",
          R"(op must be "sum", "max", "min", "prod" or "avg", got ")", name, "\"");
  return Reduction::Sum;
}

/// Runs `exchange` on the elements of `x`, dense and in `dtype`, and leaves the result in `x`.
void in_place(std::string_view op, const Tensor& x, DType dtype,
              const std::function<void(const Tensor&)>& exchange) {
  const NoGrad no_grad;
  const Tensor dense = contiguous(astype(x, dtype));
  begin_write(op, dense);
  exchange(dense);
  shares_storage(dense, x) ? end_write(x) : overwrite(op, x, dense);
}

}  // namespace

Group* own_group() {
  if (join_group == nullptr) return nullptr;
  static Group* const joined = has_company() ? &join_group() : nullptr;
  return joined;
}

int local_rank() { return own_group() != nullptr ? own_group()->local_rank : 0; }

/// Whether this build can join other processes.
/// @op state internal
bool has_mpi() { return join_group != nullptr; }

/// This process's number in its job.
/// @op state internal
int64_t get_rank() { return own_group() != nullptr ? own_group()->rank : 0; }

/// This process's number among those on its machine.
/// @op state internal
int64_t get_local_rank() { return local_rank(); }

/// The number of processes in the job.
/// @op state internal
int64_t get_world_size() { return own_group() != nullptr ? own_group()->size : 1; }

/// Meets the other processes that `mpirun` started.
/// @op state internal
void init_parallel_env() {
  // Each process would otherwise train alone, as rank 0.
  require<RuntimeError>(own_group() != nullptr || !has_company(), "init_parallel_env",
                        "this build cannot join other processes; build it with -DSAMPAN_MPI=ON");
}

/// Waits until every process is here.
/// @op state internal
void barrier() {
  if (own_group() != nullptr) own_group()->barrier();
}

/// Replaces `tensor` by its "sum", "max", "min", "prod" or "avg" over all processes.
/// @op state internal
void all_reduce(const Tensor& tensor, const std::string& op /* = "sum" */) {
  const Reduction how = reduction_named(op);
  require<TypeError>(
      is_complex(tensor) ? how == Reduction::Sum : op != "avg" || is_floating_point(tensor),
      "all_reduce", "tensors of ", tensor.dtype(), " have no ", op);
  if (own_group() == nullptr) return;
  in_place("all_reduce", tensor, compute_dtype(tensor.dtype()), [&](const Tensor& dense) {
    View numbers = view_of(dense);
    const int64_t size = dense.size() * (is_complex(dense) ? 2 : 1), step = 1;
    numbers.dtype = real_dtype(numbers.dtype), numbers.shape = {&size, 1},
    numbers.strides = {&step, 1};
    own_group()->start_all_reduce(how, numbers);
    own_group()->finish();
    if (op == "avg") overwrite("all_reduce", dense, dense / own_group()->size);
  });
}

/// The `tensor` of each process, along a new first axis. It has no gradient.
/// @op state internal
Tensor all_gather(const Tensor& tensor) {
  const Tensor own = clone(unsqueeze(detach(tensor), 0));
  if (own_group() == nullptr) return own;
  Shape shape = own.shape();
  shape[0] = own_group()->size;
  Tensor all = allocate("all_gather", shape, own.dtype(), backend_of(own));
  own_group()->all_gather(view_of(all), view_of(own));
  return all;
}

/// Replaces `tensor` by that of the process `src`.
/// @op state internal
void broadcast(const Tensor& tensor, int64_t src) {
  require(0 <= src && src < get_world_size(), "broadcast", "there is no process ", src, " among ",
          get_world_size());
  if (own_group() == nullptr) return;
  in_place("broadcast", tensor, tensor.dtype(), [&](const Tensor& dense) {
    own_group()->broadcast(view_of(dense), static_cast<int>(src));
  });
}

}  // namespace sampan
