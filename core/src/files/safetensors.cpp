// The safetensors format: eight bytes of length, that much JSON, then the elements with no gaps.
// Bytes come and go as a uint8 tensor, and names as [name, value] entries, as bridges can pass
// them. Each language moves the elements itself, so that no file is ever in memory whole.
#include "files/safetensors.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "calls/boxing.h"
#include "files/dtypes.h"
#include "files/entries.h"
#include "ops/op.h"
#include "places/places.h"

namespace sampan {
namespace {

using Json = nlohmann::json;
static_assert(std::endian::native == std::endian::little, "the format is little-endian");

constexpr int64_t kPrefix = sizeof(int64_t);
/// The limit of the format's own library.
constexpr int64_t kMaxHeader = 100'000'000;
/// A sound header has three levels. Millions would take gigabytes to parse.
constexpr int kMaxDepth = 64;
constexpr const char* kMetadata = "__metadata__";

Tensor bytes_of(const Tensor& x) {
  const Tensor flat = contiguous(reshape_exactly(x, {x.size()}));
  return x.dtype() == DType::Bool ? cast(flat, DType::UInt8) : view_dtype(flat, DType::UInt8);
}

/// The header after its length, padded so that the elements start at a multiple of eight.
Tensor framed(const Json& header) {
  std::string text;
  try {
    text = header.dump();
  } catch (const Json::type_error&) {
    fail("serialize", "names and metadata must be UTF-8");
  }
  text.append(-text.size() % kPrefix, ' ');
  const int64_t length = std::ssize(text);
  require(length <= kMaxHeader, "serialize", "a header may take ", kMaxHeader, " bytes, got ",
          length);
  text.insert(0, reinterpret_cast<const char*>(&length), kPrefix);
  return Tensor::from_bytes(std::as_bytes(std::span(text)), {std::ssize(text)}, DType::UInt8);
}

template <class... Parts>
void require_sound(bool ok, const Parts&... parts) {
  require(ok, "deserialize", "the file is damaged: ", parts...);
}

void check_depth(std::span<const uint8_t> json) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const uint8_t c = json[i];
    if (c == '\\') ++i;
    in_string ^= c == '"';
    if (!in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    require_sound(depth <= kMaxDepth, "its header nests more than ", kMaxDepth, " deep");
  }
}

/// Where the header says that a tensor is.
struct Extent {
  std::string name;
  const StoredType* type;
  Shape shape;
  int64_t begin, end;
};

Ints sizes_in(const Json& fields, const std::string& name, const char* key) {
  require_sound(fields.contains(key) && fields[key].is_array(), "\"", name, "\" has no ", key);
  Ints sizes;
  for (const Json& size : fields[key]) {
    require_sound(size.is_number_unsigned() && size.get<int64_t>() >= 0, "the ", key, " of \"",
                  name, "\" must be whole numbers from 0 to 2^63 - 1");
    sizes.push_back(size.get<int64_t>());
  }
  return sizes;
}

Extent extent_of(const std::string& name, const Json& fields) {
  require_sound(fields.contains("dtype") && fields["dtype"].is_string(), "\"", name,
                "\" has no dtype");
  const auto& dtype = fields["dtype"].get_ref<const std::string&>();
  const StoredType* type = stored_type(dtype);
  require(type, "deserialize", "\"", name, "\" has the dtype ", dtype, ", which Sampan lacks");
  const Shape shape = sizes_in(fields, name, "shape");
  try {
    check_shape("deserialize", shape);
  } catch (const Error& error) {
    require_sound(false, "in \"", name, "\", ", error.reason());
  }
  const Ints offsets = sizes_in(fields, name, "data_offsets");
  const int64_t size = count(shape) * size_of(type->bits);
  require_sound(offsets.size() == 2 && offsets[1] - offsets[0] == size, "\"", name, "\" takes ",
                size, " bytes as ", dtype, " ", shape, ", but has the offsets ", offsets);
  return {name, type, shape, offsets[0], offsets[1]};
}

/// By their offsets, and so in the order of the file.
using Extents = std::multimap<std::pair<int64_t, int64_t>, Extent>;

/// The extents must cover the file's `size` bytes of elements exactly.
void check_coverage(const Extents& extents, std::optional<int64_t> size) {
  int64_t covered = 0;
  for (const auto& [offsets, e] : extents) {
    require_sound(e.begin >= covered, "\"", e.name, "\" overlaps the tensor before it");
    require_sound(e.begin == covered, "\"", e.name, "\" starts at the offset ", e.begin,
                  ", which leaves a gap after ", covered);
    require(!size || e.end <= *size, "deserialize", "the file is truncated: \"", e.name,
            "\" ends at the offset ", e.end, ", and the elements end at ", size.value_or(0));
    covered = e.end;
  }
  if (size) require_sound(covered == *size, *size - covered, " bytes follow the last tensor");
}

Values metadata_in(const Json& texts) {
  require_sound(texts.is_object() || texts.is_null(), "the metadata must be an object");
  Values entries;
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    require_sound(text->is_string(), "the metadata \"", text.key(), "\" must be text");
    entries.push_back({text.key(), text->get<std::string>()});
  }
  return entries;
}

}  // namespace

/// For a safetensors file with these [name, tensor] and [name, text] entries: small tensors whose
/// bytes, one after another, are the file, and the number of those bytes.
/// @op state internal
std::tuple<Tensors, int64_t> safetensors_pieces(const Values& tensors, const Values& metadata) {
  const OnPlace host(CPUPlace());
  Json header = Json::object();
  for (const Value& entry : metadata) {
    const auto [name, text] = entry_of<std::string>("serialize", entry);
    header[kMetadata][name] = text;
  }
  std::vector<std::pair<std::string, Tensor>> named;
  for (const Value& entry : tensors) named.push_back(entry_of<Tensor>("serialize", entry));

  Tensors pieces(1);
  int64_t offset = 0;
  // The widest go first, which aligns every tensor for readers that map the file.
  for (const int64_t width : {16, 8, 4, 2, 1}) {
    for (const auto& [name, x] : named) {
      if (size_of(x.dtype()) != width) continue;
      const std::string_view dtype = stored_name(x.dtype());
      require<TypeError>(!dtype.empty(), "serialize", "safetensors has no ", x.dtype(),
                         ", which \"", name, "\" is");
      require(name != kMetadata && !header.contains(name), "serialize", "the name \"", name,
              "\" is taken");
      for (const Tensor& piece : pieces_of(x)) pieces.push_back(piece);
      Json& fields = header[name];
      fields["dtype"] = dtype;
      fields["shape"] = x.shape();
      fields["data_offsets"] = Ints{offset, offset + x.size() * width};
      offset += x.size() * width;
    }
  }
  pieces[0] = framed(header);
  return {pieces, pieces[0].size() + offset};
}

/// How many bytes come before the elements in a safetensors file. `start` has its first 64 bytes,
/// or all that there are. The size of a stream may not be known yet.
/// @op state internal
int64_t safetensors_head_size(const Tensor& start, std::optional<int64_t> file_size /* = {} */) {
  const std::string format = file_format(start);
  require(start.size() > 0, "deserialize", "the file is empty");
  require(start.size() > kPrefix, "deserialize", "the file is truncated: it has only ",
          start.size(), " bytes");
  require(format == "safetensors", "deserialize", "the file is not in the safetensors format",
          format.empty() ? "" : "; it is ", format);
  const int64_t length =
      item(view_dtype(clone(narrow(start, 0, 0, kPrefix)), DType::Int64)).integer();
  require_sound(length > 0, "its header is empty");
  require(length <= kMaxHeader, "deserialize", "a header may take ", kMaxHeader, " bytes, got ",
          length);
  require(!file_size || length <= *file_size - kPrefix, "deserialize",
          "the file is truncated: its header takes ", length, " bytes, and it has ",
          file_size.value_or(0) - kPrefix);
  return kPrefix + length;
}

/// What the bytes before the elements say: [name, type, shape, bytes] for each tensor in the order
/// of the file, and the [name, text] entries.
/// @op state internal
std::tuple<Value, Value> safetensors_contents(const Tensor& head,
                                              std::optional<int64_t> file_size /* = {} */) {
  const int64_t start = safetensors_head_size(head, file_size);
  const auto text = narrow(head, 0, kPrefix, start - kPrefix).to_vector<uint8_t>();
  check_depth(text);
  const Json header = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  require_sound(header.is_object(), "its header is not valid JSON");

  Extents extents;
  Values tensors, metadata;
  for (auto item = header.begin(); item != header.end(); ++item) {
    if (item.key() == kMetadata) {
      metadata = metadata_in(*item);
    } else {
      const Extent extent = extent_of(item.key(), *item);
      extents.emplace(std::pair(extent.begin, extent.end), extent);
    }
  }
  check_coverage(extents, file_size ? std::optional(*file_size - start) : std::nullopt);
  for (const auto& [offsets, e] : extents) {
    tensors.push_back({e.name, std::string(e.type->name), Values(e.shape.begin(), e.shape.end()),
                       e.end - e.begin});
  }
  return {tensors, metadata};
}

std::tuple<Value, Value> read_safetensors(int64_t file_size, const ReadBytes& read) {
  int64_t at = safetensors_head_size(read(0, std::min<int64_t>(file_size, 64)), file_size);
  const auto [contents, metadata] = safetensors_contents(read(0, at), file_size);
  Values tensors;
  for (const Value& entry : *contents.as<Values>()) {
    const Values& fields = *entry.as<Values>();
    const auto size = unbox<int64_t>(fields[3]);
    const Tensor x =
        decode_stored(read(at, size), *fields[1].as<std::string>(), unbox<Shape>(fields[2]));
    tensors.push_back({fields[0], brought(x, default_backend())});
    at += size;
  }
  return {tensors, metadata};
}

/// The bytes of a safetensors file with these [name, tensor] and [name, text] entries.
/// @op state internal
Tensor serialize(const Values& tensors, const Values& metadata) {
  const OnPlace host(CPUPlace());
  Tensors pieces = std::get<0>(safetensors_pieces(tensors, metadata));
  for (Tensor& piece : pieces) piece = bytes_of(piece.cpu());
  return concat(pieces);
}

/// The [name, tensor] and the [name, text] entries in the bytes of a safetensors file.
/// @op state internal
std::tuple<Value, Value> deserialize(const Tensor& bytes) {
  require<TypeError>(bytes.dtype() == DType::UInt8 && bytes.ndim() == 1, "deserialize",
                     "bytes must be a 1-D tensor of uint8, got ", describe(bytes));
  return read_safetensors(
      bytes.size(), [&](int64_t at, int64_t size) { return clone(narrow(bytes, 0, at, size)); });
}

}  // namespace sampan
