#pragma once

#include <nanobind/nanobind.h>

#include "bridge/bridge.h"

/// Adds `register` and `around_collections` to the module. The core reaches the registered
/// functions through the result.
sampan::Bridge::Host define_callbacks(nanobind::module_& module);
