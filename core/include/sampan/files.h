/// Named tensors in safetensors files.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sampan/tensor.h"

namespace sampan {

using NamedTensors = std::map<std::string, Tensor>;
/// The free text that a file may hold beside its tensors.
using Metadata = std::map<std::string, std::string>;

/// Makes any missing folder, and replaces an old file only once the new one is whole.
void save(const NamedTensors& tensors, const std::filesystem::path& path,
          const Metadata& metadata = {});

/// Throws ValueError for a file that is truncated, damaged or of another format.
NamedTensors load(const std::filesystem::path& path, Metadata* metadata = nullptr);

}  // namespace sampan
