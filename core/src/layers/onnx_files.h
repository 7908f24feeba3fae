#pragma once

#include <filesystem>

#include "sampan/value.h"

namespace sampan::onnx {

/// Writes a model's bytes and its external tensors, which `files_for` gives for the name of their
/// file.
void write_files(const std::filesystem::path& path,
                 const std::function<Value(const std::string& external_name)>& files_for);

}  // namespace sampan::onnx
