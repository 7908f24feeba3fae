#include "bridge/wire.h"

#include <cmath>

#include "check.h"

namespace sampan {
namespace {

struct Reader {
  std::span<const double> words;
  const Handles& handles;
  const std::function<Callback(double)>& callback;
  /// Refused only at the end: the host forgets no function that the reader has not come to.
  bool met_disposed = false;

  double word() {
    require<SystemError>(!words.empty(), "bridge", "the message ends too soon");
    const double first = words.front();
    words = words.subspan(1);
    return first;
  }
  int64_t integer() { return static_cast<int64_t>(word()); }

  std::optional<int64_t> bound(int depth) {
    const Value given = value(depth + 1);
    if (given.as<None>()) return {};
    const auto* number = given.as<Scalar>();
    require<TypeError>(number && number->is_whole(), "index",
                       "the bounds of a slice must be integers, got ", describe(given));
    return number->integer();
  }

  Value value(int depth) {
    require(depth <= kMaxNesting, "bridge", "lists may nest at most ", kMaxNesting, " deep");
    switch (static_cast<Tag>(integer())) {
      case Tag::None:
        return None();
      case Tag::Omitted:
        return Omitted();
      case Tag::Ellipsis:
        return Ellipsis();
      case Tag::Bool:
        return word() != 0;
      case Tag::Int:
        return integer();
      case Tag::LongInt: {
        const int64_t high = integer();
        return high * (int64_t{1} << 32) + integer();
      }
      case Tag::Float:
        return word();
      case Tag::Number: {
        const double x = word();
        const bool whole = x == std::trunc(x) && std::abs(x) <= 0x1p53;
        return whole ? Scalar::untyped(x) : Scalar(x);
      }
      case Tag::Complex:
        return std::complex<double>{word(), word()};
      case Tag::DType:
        return static_cast<DType>(integer());
      case Tag::Text: {
        std::string text(integer(), ' ');
        for (char& byte : text) byte = static_cast<char>(integer());
        return text;
      }
      case Tag::Tensor: {
        const Tensor* x = handles.find(word());
        met_disposed |= x == nullptr;
        return x != nullptr ? Value(*x) : Value();
      }
      case Tag::List: {
        Values items(integer());
        for (Value& item : items) item = value(depth + 1);
        return items;
      }
      case Tag::Slice:
        return Slice{bound(depth), bound(depth), bound(depth)};
      case Tag::Callback:
        return Value(callback(word()));
      default:
        fail<SystemError>("bridge", "the message has an unknown tag");
    }
  }
};

template <class... Payload>
void put_words(Wire& words, Tag tag, Payload... payload) {
  words.insert(words.end(), {static_cast<double>(tag), static_cast<double>(payload)...});
}

void encode_number(const Scalar& number, Wire& words) {
  if (number.kind() == Kind::Bool) return put_words(words, Tag::Bool, number.integer());
  if (number.kind() == Kind::Float) return put_words(words, Tag::Float, number.real());
  if (number.kind() == Kind::Complex)
    return put_words(words, Tag::Complex, number.real(), number.complex().imag());
  if (std::abs(number.real()) < 0x1p53) return put_words(words, Tag::Int, number.integer());
  put_words(words, Tag::LongInt, number.integer() >> 32, static_cast<uint32_t>(number.integer()));
}

struct Writer {
  Handles& handles;
  Wire& words;
  std::vector<double> added{};

  void write(const Value& value) {
    if (const auto* number = value.as<Scalar>()) {
      encode_number(*number, words);
    } else if (const auto* x = value.as<Tensor>()) {
      double& handle = added.emplace_back();
      handle = handles.add(*x);
      put_words(words, Tag::Tensor, handle);
    } else if (const auto* dtype = value.as<DType>()) {
      put_words(words, Tag::DType, *dtype);
    } else if (const auto* text = value.as<std::string>()) {
      encode_text(*text, words);
    } else if (const auto* items = value.as<Values>()) {
      put_words(words, Tag::List, items->size());
      for (const Value& item : *items) write(item);
    } else if (const auto* slice = value.as<Slice>()) {
      put_words(words, Tag::Slice);
      for (const auto& bound : {slice->start, slice->stop, slice->step})
        write(bound ? Value(*bound) : Value());
    } else {
      put_words(words, value.as<Ellipsis>() ? Tag::Ellipsis : Tag::None);
    }
  }
};

}  // namespace

Values decode(std::span<const double> words, const Handles& handles,
              const std::function<Callback(double)>& callback) {
  Reader reader{words, handles, callback};
  Values values;
  values.reserve(std::min<size_t>(words.size(), 8));
  while (!reader.words.empty()) values.push_back(reader.value(0));
  if (reader.met_disposed) Handles::refuse_disposed();
  return values;
}

void encode_text(std::string_view text, Wire& words) {
  put_words(words, Tag::Text, text.size());
  for (const char byte : text) words.push_back(static_cast<unsigned char>(byte));
}

void encode(const Value& value, Handles& handles, Wire& words) {
  Writer writer{handles, words};
  try {
    writer.write(value);
  } catch (...) {
    // The host will never see these, and so could not release them.
    for (const double handle : writer.added) handles.release(handle);
    throw;
  }
}

}  // namespace sampan
