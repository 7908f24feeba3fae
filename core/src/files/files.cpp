#include "sampan/files.h"

#include "files/entries.h"
#include "files/raw.h"
#include "files/safetensors.h"
#include "ops/op.h"

namespace sampan {

void save(const NamedTensors& tensors, const std::filesystem::path& path,
          const Metadata& metadata) {
  write_tensors(path, std::get<0>(safetensors_pieces(to_entries(tensors), to_entries(metadata))));
}

NamedTensors load(const std::filesystem::path& path, Metadata* metadata) {
  const InputFile file(path);
  try {
    const auto [tensors, texts] = read_safetensors(
        file.size(), [&](int64_t at, int64_t size) { return file.read(at, size); });
    if (metadata) *metadata = from_entries<std::string>("load", *texts.as<Values>());
    return from_entries<Tensor>("load", *tensors.as<Values>());
  } catch (const ValueError& error) {
    fail("load", path.string(), ": ", error.reason());
  }
}

}  // namespace sampan
