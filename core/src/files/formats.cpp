// What a file is, going by its first bytes, so that a reader can say what it was given instead.
#include "ops/op.h"

namespace sampan {
namespace {

using namespace std::string_view_literals;

/// The first match counts, so a signature comes before those that it starts with.
constexpr std::pair<std::string_view, std::string_view> kSignatures[] = {
    {"PK\3\4", "a zip archive, such as torch.save and numpy.savez write"},
    {"\x80\2\x8a\n\x6c\xfc\x9c\x46", "a checkpoint in PyTorch's old format"},
    {"\x80\2", "a pickle"},
    {"\x80\3", "a pickle"},
    {"\x80\4", "a pickle"},
    {"\x80\5", "a pickle"},
    {"\x93NUMPY", "an array that numpy.save wrote"},
    {"\x89HDF", "an HDF5 file, such as Keras writes"},
    {"\x1f\x8b", "a gzip archive"},
    {"GGUF", "a GGUF file"},
    {"version https://git-lfs", "a Git LFS pointer, not the file that it points to"},
    {"<", "an HTML or XML page, such as a failed download leaves"},
    {"{", "JSON text"},
};

}  // namespace

/// "safetensors", "a pickle", some words on another format, or "" for one that is not known.
/// @op state internal
std::string file_format(const Tensor& bytes) {
  require<TypeError>(bytes.dtype() == DType::UInt8 && bytes.ndim() == 1, "file_format",
                     "bytes must be a 1-D tensor of uint8, got ", bytes.dtype(), " ",
                     bytes.shape());
  const auto head = narrow(bytes, 0, 0, std::min<int64_t>(bytes.size(), 64)).to_vector<uint8_t>();
  std::string text(head.begin(), head.end());
  // Its first bytes are a length, which may look like any signature.
  if (text.size() > 8 && text.substr(4, 5) == "\0\0\0\0{"sv) return "safetensors";
  text.erase(0, text.find_first_not_of(" \t\r\n\xef\xbb\xbf"));
  for (const auto& [signature, format] : kSignatures) {
    if (text.starts_with(signature)) return std::string(format);
  }
  return "";
}

}  // namespace sampan
