#pragma once

#include <filesystem>

#include "model/onnx.h"

namespace sampan::onnx {

/// Writes the files that `files_for` gives for the name of the one with external data.
void write_files(
    const std::filesystem::path& path,
    const std::function<model::OnnxFiles(const std::string& external_name)>& files_for);

}  // namespace sampan::onnx
