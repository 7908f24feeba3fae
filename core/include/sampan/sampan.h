/// All that a C++ program needs: tensors, ops, autograd, places, training, files and errors.
#pragma once

#include "sampan/error.h"
#include "sampan/export.h"
#include "sampan/files.h"
#include "sampan/grad_mode.h"
#include "sampan/io.h"
#include "sampan/layers.h"
#include "sampan/onnx.h"
#include "sampan/operators.h"
#include "sampan/ops.h"
#include "sampan/optimizer.h"
#include "sampan/parallel.h"
#include "sampan/place.h"
#include "sampan/schedules.h"
#include "sampan/tensor.h"
#include "sampan/value.h"
