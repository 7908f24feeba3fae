// A model as the layers of all three languages hold it: they keep its weights, and a tensor that
// stands for the rest. loaded.cpp has the ops that take those.
#pragma once

#include "model/graph.h"

namespace sampan::model {

/// The model that `handle` stands for, with `weights` as the values of its initializers.
Model model_of(const Tensor& handle, const Tensors& weights);

}  // namespace sampan::model
