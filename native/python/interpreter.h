// Entering CPython from C++, and holding its objects for the core.
#pragma once

#include <nanobind/nanobind.h>

#include <exception>
#include <functional>

[[noreturn]] void sleep_forever();

/// Runs `enter`, a call of CPython's that may wait for the GIL. At exit, CPython ends a daemon
/// thread there by unwinding its stack, which would run destructors without the GIL. The thread
/// sleeps instead, so `enter` itself must own no object.
template <class Enter>
auto enter_python(const Enter& enter) {
  try {
    return enter();
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    sleep_forever();
  }
}

/// Calls `function` with a tuple of arguments.
nanobind::object call_python(nanobind::handle function, nanobind::handle arguments);

/// Keeps `object` alive until the function that this returns is called, and `drop_released` after
/// it. Dropping an object can run any Python code, which must not happen in the middle of an op.
std::function<void()> keep_alive(nanobind::handle object);
void drop_released();
