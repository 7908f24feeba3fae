#include "target.h"

namespace sampan {

/// What is read can be written, and then reads and writes the same.
void fuzz(std::string_view input) {
  std::string file(input);
  // A mutation seldom mends the length, so a header that starts the input gets one. It ends at "$".
  if (const int64_t length = file.find('$'); file.starts_with('{') && length > 0) {
    file.erase(length, 1).insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  }
  const auto rewrite = [](const Tensor& bytes) {
    const auto [tensors, metadata] = deserialize(bytes);
    return serialize(*tensors.as<Values>(), *metadata.as<Values>());
  };
  const Tensor once = rewrite(file_of(file));
  try {
    insist(rewrite(once).size() == once.size());
  } catch (const Error&) {
    insist(false);
  }
}

}  // namespace sampan
