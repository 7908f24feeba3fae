// Orders the work of two streams, without making the host wait.
#pragma once

#include "cuda/status.h"

namespace sampan::nv {

/// The point that `stream`, of the current GPU, reaches once its queued work is done.
inline cudaEvent_t mark(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  check(cudaEventRecord(event, stream));
  return event;
}

/// What `stream` queues from now on waits for `event`, which this destroys.
inline void follow(cudaStream_t stream, cudaEvent_t event) {
  check(cudaStreamWaitEvent(stream, event, 0));
  check(cudaEventDestroy(event));
}

}  // namespace sampan::nv
