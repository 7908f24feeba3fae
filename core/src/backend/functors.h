// Scalar maths, written once. Each functor names the types that it takes, and serves a scalar and
// a SIMD batch with one body: unqualified calls find xsimd's overloads, which these files never
// see.
#pragma once

#include "backend/functors/binary.h"
#include "backend/functors/unary.h"
#include "backend/functors/update.h"
