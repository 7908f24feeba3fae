#pragma once

#include <functional>
#include <tuple>

#include "sampan/value.h"

namespace sampan {

/// Gives `size` bytes of a file, from the offset `at`, as a new tensor of uint8.
using ReadBytes = std::function<Tensor(int64_t at, int64_t size)>;

/// The [name, tensor] and the [name, text] entries of a file. The tensors are at the default place.
std::tuple<Value, Value> read_safetensors(int64_t file_size, const ReadBytes& read);

}  // namespace sampan
