#pragma once

#include <nanobind/nanobind.h>

#include "bridge/bridge.h"

/// Adds `Handle` and `shortcut` to the module, as python/sampan/_bridge/transport.py describes
/// them.
void define_shortcut(nanobind::module_& module, sampan::Bridge& bridge);
