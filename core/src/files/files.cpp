// With atomic_write.cpp, all of the core that touches a file system. No bridge links either.
#include "sampan/files.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "files/atomic_write.h"
#include "files/entries.h"
#include "ops/op.h"

namespace sampan {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Tensor read_all(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  require(!error, "load", "cannot read ", path.string(), ": ", error.message());
  std::vector<uint8_t> bytes(size);
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file || (size > 0 && std::fread(bytes.data(), size, 1, file.get()) != 1)) {
    fail("load", "cannot read ", path.string(), ": ", std::strerror(errno));
  }
  return Tensor::from(bytes);
}

}  // namespace

void save(const NamedTensors& tensors, const fs::path& path, const Metadata& metadata) {
  require(path.has_filename(), "save", "the path must end in a file's name, got ", path.string());
  const auto bytes = serialize(to_entries(tensors), to_entries(metadata)).to_vector<uint8_t>();
  try {
    // Resolved, so that a link keeps pointing at the file.
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const fs::file_status old = fs::status(target);
    require<RuntimeError>(!fs::exists(old) || fs::is_regular_file(old), "save", "cannot write ",
                          path.string(), ": it is not a file");
    fs::create_directories(target.parent_path());
    write_atomically(target, bytes);
  } catch (const std::system_error& error) {
    fail<RuntimeError>("save", "cannot write ", path.string(), ": ", error.code().message());
  }
}

NamedTensors load(const fs::path& path, Metadata* metadata) {
  const Tensor bytes = read_all(path);
  try {
    const auto [tensors, texts] = deserialize(bytes);
    if (metadata) *metadata = from_entries<std::string>("load", *texts.as<Values>());
    return from_entries<Tensor>("load", *tensors.as<Values>());
  } catch (const ValueError& error) {
    fail("load", path.string(), ": ", error.reason());
  }
}

}  // namespace sampan
