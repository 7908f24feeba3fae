#pragma once

#include <nanobind/nanobind.h>

#include "bridge/bridge.h"

/// Adds the two functions that python/sampan/_dlpack.py calls.
void define_dlpack(nanobind::module_& module, const sampan::Bridge& bridge);
