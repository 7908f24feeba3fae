// What the back end asks of JavaScript. wasm/src/webgpu/requests.ts is the other end.
#pragma once

#include <initializer_list>

#include "backend/gpu.h"

namespace sampan::webgpu {

using Numbers = std::initializer_list<double>;
using Views = std::initializer_list<View>;

/// Gives the answer, which is 0 for a kernel that was declined. Throws the error that JavaScript
/// met, or the fault that a read has found.
double ask(const char* request, Numbers numbers = {}, Views views = {});

/// The number with which a kernel reports a bad element, for which a read then calls `refuse`.
double alarm(Refusal refuse);

/// As a double, so that an address above 2 GiB stays positive.
inline double address_of(const void* data) { return reinterpret_cast<uintptr_t>(data); }

/// Registers the back end with the core.
void announce();

}  // namespace sampan::webgpu
