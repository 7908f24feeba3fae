// What a file of ops includes: the other ops, the checks, the kernels and the recording.
#pragma once

#include <algorithm>

#include "autograd/record.h"
#include "autograd/views.h"
#include "calls/dialect.h"
#include "check.h"
#include "ops/primitives.h"
#include "ops/promotion.h"
#include "sampan/operators.h"
