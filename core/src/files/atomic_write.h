#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>

namespace sampan {

/// Writes the whole content to an empty file, and tells whether it could. It may be called again.
using WriteContent = std::function<bool(std::FILE*)>;

/// Gives `target` that content, or throws and leaves it as it was. A failure of the file system is
/// a std::system_error.
void write_atomically(const std::filesystem::path& target, const WriteContent& content);

}  // namespace sampan
