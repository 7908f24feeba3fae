// The safetensors format: eight bytes of length, that much JSON, then the elements with no gaps.
// Bytes come and go as a uint8 tensor, and names as [name, value] entries, as bridges can pass
// them.
#include <bit>
#include <nlohmann/json.hpp>

#include "files/dtypes.h"
#include "files/entries.h"
#include "ops/op.h"
#include "sampan/grad_mode.h"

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

/// A copy of `size` bytes as a 1-D tensor of `dtype`. They need not be aligned.
Tensor read(const Tensor& bytes, int64_t begin, int64_t size, DType dtype) {
  return view_dtype(clone(narrow(bytes, 0, begin, size)), dtype);
}

int64_t header_length(const Tensor& bytes) {
  const std::string format = file_format(bytes);
  require(bytes.size() > 0, "deserialize", "the file is empty");
  require(bytes.size() > kPrefix, "deserialize", "the file is truncated: it has only ",
          bytes.size(), " bytes");
  require(format == "safetensors", "deserialize", "the file is not in the safetensors format",
          format.empty() ? "" : "; it is ", format);
  const int64_t length = read(bytes, 0, kPrefix, DType::Int64).to_vector<int64_t>()[0];
  require(length <= kMaxHeader, "deserialize", "a header may take ", kMaxHeader, " bytes, got ",
          length);
  require(length <= bytes.size() - kPrefix, "deserialize",
          "the file is truncated: its header takes ", length, " bytes, and it has ",
          bytes.size() - kPrefix);
  return length;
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

/// Puts the extents in the order of the file. They must cover its `size` bytes of elements exactly.
void order_and_check(std::vector<Extent>& extents, int64_t size) {
  std::ranges::stable_sort(extents, {}, [](const Extent& e) { return std::pair(e.begin, e.end); });
  int64_t covered = 0;
  for (const Extent& e : extents) {
    require_sound(e.begin >= covered, "\"", e.name, "\" overlaps the tensor before it");
    require_sound(e.begin == covered, "\"", e.name, "\" starts at the offset ", e.begin,
                  ", which leaves a gap after ", covered);
    require(e.end <= size, "deserialize", "the file is truncated: \"", e.name,
            "\" ends at the offset ", e.end, ", and the elements end at ", size);
    covered = e.end;
  }
  require_sound(covered == size, size - covered, " bytes follow the last tensor");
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

/// The bytes of a safetensors file with these [name, tensor] and [name, text] entries.
/// @op state internal
Tensor serialize(const Values& tensors, const Values& metadata) {
  const NoGrad no_grad;
  const OnPlace host(CPUPlace());
  Json header = Json::object();
  for (const Value& entry : metadata) {
    const auto [name, text] = entry_of<std::string>("serialize", entry);
    header[kMetadata][name] = text;
  }
  std::vector<std::pair<std::string, Tensor>> named;
  for (const Value& entry : tensors) named.push_back(entry_of<Tensor>("serialize", entry));

  Tensors parts(1);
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
      parts.push_back(bytes_of(detach(x).cpu()));
      Json& fields = header[name];
      fields["dtype"] = dtype;
      fields["shape"] = x.shape();
      fields["data_offsets"] = Ints{offset, offset + parts.back().size()};
      offset += parts.back().size();
    }
  }
  parts[0] = framed(header);
  return concat(parts);
}

/// The [name, tensor] and the [name, text] entries in the bytes of a safetensors file.
/// @op state internal
std::tuple<Value, Value> deserialize(const Tensor& bytes) {
  const int64_t length = header_length(bytes), start = kPrefix + length;
  const auto text = narrow(bytes, 0, kPrefix, length).to_vector<uint8_t>();
  check_depth(text);
  const Json header = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  require_sound(header.is_object(), "its header is not valid JSON");

  std::vector<Extent> extents;
  Values tensors, metadata;
  for (auto item = header.begin(); item != header.end(); ++item) {
    if (item.key() == kMetadata) {
      metadata = metadata_in(*item);
    } else {
      extents.push_back(extent_of(item.key(), *item));
    }
  }
  order_and_check(extents, bytes.size() - start);
  for (const auto& [name, type, shape, begin, end] : extents) {
    const Tensor bits = read(bytes, start + begin, end - begin, type->bits);
    const Tensor flat = type->decode ? type->decode(bits) : bits;
    tensors.push_back({name, detach(reshape_exactly(flat, shape))});
  }
  return {tensors, metadata};
}

}  // namespace sampan
