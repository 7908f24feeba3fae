// With atomic_write.cpp, all of the core that touches a file system. No bridge links either.
#include "sampan/files.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "files/atomic_write.h"
#include "files/entries.h"
#include "files/safetensors.h"
#include "ops/op.h"

namespace sampan {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool write_pieces(const Tensors& pieces, std::FILE* file) {
  return std::ranges::all_of(pieces, [&](const Tensor& piece) {
    const Tensor dense = contiguous(piece.cpu());
    return std::fwrite(view_of(dense).data, dense.size() * size_of(dense.dtype()), 1, file) == 1;
  });
}

/// The file is read and not mapped, since a mapped one that changes would change the tensors.
Tensor read_bytes(std::FILE* file, int64_t at, int64_t size) {
  Tensor bytes = uninitialized({size}, DType::UInt8);
  if (fseeko(file, at, SEEK_SET) != 0 ||
      (size > 0 && std::fread(view_of(bytes).data, size, 1, file) != 1)) {
    fail("load", std::feof(file) ? "the file is truncated: it shrank while it was read"
                                 : std::strerror(errno));
  }
  return bytes;
}

}  // namespace

void save(const NamedTensors& tensors, const fs::path& path, const Metadata& metadata) {
  require(path.has_filename(), "save", "the path must end in a file's name, got ", path.string());
  const Tensors pieces = std::get<0>(safetensors_pieces(to_entries(tensors), to_entries(metadata)));
  try {
    // Resolved, so that a link keeps pointing at the file.
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const fs::file_status old = fs::status(target);
    require<RuntimeError>(!fs::exists(old) || fs::is_regular_file(old), "save", "cannot write ",
                          path.string(), ": it is not a file");
    fs::create_directories(target.parent_path());
    write_atomically(target, [&](std::FILE* file) { return write_pieces(pieces, file); });
  } catch (const std::system_error& error) {
    fail<RuntimeError>("save", "cannot write ", path.string(), ": ", error.code().message());
  }
}

NamedTensors load(const fs::path& path, Metadata* metadata) {
  std::error_code failure;
  const auto size = static_cast<int64_t>(fs::file_size(path, failure));
  require(!failure, "load", "cannot read ", path.string(), ": ", failure.message());
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) fail("load", "cannot read ", path.string(), ": ", std::strerror(errno));
  try {
    const auto [tensors, texts] = read_safetensors(size, std::bind_front(read_bytes, file.get()));
    if (metadata) *metadata = from_entries<std::string>("load", *texts.as<Values>());
    return from_entries<Tensor>("load", *tensors.as<Values>());
  } catch (const ValueError& error) {
    fail("load", path.string(), ": ", error.reason());
  }
}

}  // namespace sampan
