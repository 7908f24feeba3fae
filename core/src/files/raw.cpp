// With atomic_write.cpp, all of the core that reads or writes a file. No bridge links either.
#include "files/raw.h"

#include <cerrno>
#include <cstring>

#include "files/atomic_write.h"
#include "ops/op.h"

namespace sampan {
namespace {

bool write_elements(const Tensor& x, std::FILE* file) {
  return std::ranges::all_of(pieces_of(x), [&](const Tensor& piece) {
    const Tensor dense = contiguous(piece.cpu());
    return std::fwrite(view_of(dense).data, dense.size() * size_of(dense.dtype()), 1, file) == 1;
  });
}

}  // namespace

void write_tensors(const std::filesystem::path& path, const Tensors& tensors) {
  namespace fs = std::filesystem;
  require(path.has_filename(), "save", "the path must end in a file's name, got ", path.string());
  try {
    // Resolved, so that a link keeps pointing at the file.
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const fs::file_status old = fs::status(target);
    require<RuntimeError>(!fs::exists(old) || fs::is_regular_file(old), "save", "cannot write ",
                          path.string(), ": it is not a file");
    fs::create_directories(target.parent_path());
    write_atomically(target, [&](std::FILE* file) {
      return std::ranges::all_of(tensors, [&](const Tensor& x) { return write_elements(x, file); });
    });
  } catch (const std::system_error& error) {
    fail<RuntimeError>("save", "cannot write ", path.string(), ": ", error.code().message());
  }
}

InputFile::InputFile(const std::filesystem::path& path) {
  std::error_code failure;
  size_ = static_cast<int64_t>(std::filesystem::file_size(path, failure));
  require(!failure, "load", "cannot read ", path.string(), ": ", failure.message());
  file_.reset(std::fopen(path.c_str(), "rb"));
  if (!file_) fail("load", "cannot read ", path.string(), ": ", std::strerror(errno));
}

Tensor InputFile::read(int64_t at, int64_t length) const {
  require(length <= size_ - at, "load", "the file is truncated");
  Tensor bytes = uninitialized({length}, DType::UInt8);
  if (fseeko(file_.get(), at, SEEK_SET) != 0 ||
      (length > 0 && std::fread(view_of(bytes).data, length, 1, file_.get()) != 1)) {
    fail("load", std::feof(file_.get()) ? "the file is truncated: it shrank while it was read"
                                        : std::strerror(errno));
  }
  return bytes;
}

}  // namespace sampan
