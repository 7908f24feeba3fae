/// All the layers. Each starts from the weights that Paddle gives it after the same seed.
#pragma once

#include "sampan/containers.h"
#include "sampan/op_layers.h"
#include "sampan/recurrent.h"
#include "sampan/transformer.h"
