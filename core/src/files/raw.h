#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "sampan/tensor.h"

namespace sampan {

/// Gives a file the elements of these tensors, one after the other, or leaves it as it was.
void write_tensors(const std::filesystem::path& path, const Tensors& tensors);

/// A file that is read and not mapped, since a mapped one that changes would change the tensors.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  int64_t size() const { return size_; }
  /// `length` bytes from the offset `at`, as a new tensor of uint8.
  Tensor read(int64_t at, int64_t length) const;
  Tensor read() const { return read(0, size_); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  int64_t size_;
};

}  // namespace sampan
