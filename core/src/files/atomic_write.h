#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace sampan {

/// Makes `bytes` the content of `target`, or throws std::system_error and leaves it as it was.
void write_atomically(const std::filesystem::path& target, std::span<const uint8_t> bytes);

}  // namespace sampan
