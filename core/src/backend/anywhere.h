#pragma once

/// Marks scalar maths that a thread of a GPU may also run.
#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
