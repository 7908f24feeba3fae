#pragma once

#include <nanobind/nanobind.h>

#include "bridge/bridge.h"

/// Adds `borrow`, and the two functions that python/sampan/_tensor/dlpack.py calls.
void define_borrowing(nanobind::module_& module, sampan::Bridge& bridge);
