// How values cross a bridge: as a flat array of doubles, which JavaScript and Python both write
// cheaply. Each value is a tag followed by its payload.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bridge/handles.h"
#include "calls/dialect.h"
#include "sampan/value.h"

namespace sampan {

enum class Tag : uint8_t {
  None,
  Omitted,
  Ellipsis,
  /// 0 or 1.
  Bool,
  /// A value within 2^53.
  Int,
  /// The signed high and the unsigned low 32 bits.
  LongInt,
  /// The value.
  Float,
  /// The value of a JavaScript number, which may stand for an integer.
  Number,
  /// The real and the imaginary part.
  Complex,
  /// Its place in `DType`.
  DType,
  /// A count, and then that many bytes of UTF-8.
  Text,
  /// Its handle. A handle in a reply is new, and the host must release it.
  Tensor,
  /// A count, and then that many values.
  List,
  /// Three values: start, stop and step.
  Slice,
  /// The number under which the host keeps it.
  Callback,
  /// Only as a whole reply: an `ErrorKind`, and then a text value.
  Error,
  /// Only as a whole reply: a callback threw, and the host is to throw that again.
  HostError,
};

using Wire = std::vector<double>;

/// The number that comes with the arguments of a call. Its low 16 bits are the op's place in the
/// registry. Above them stands 1 more than its `Dialect`, or 0 for the default one.
struct Request {
  size_t code;

  size_t op() const { return code & 0xFFFF; }
  Dialect dialect() const {
    return code >> 16 == 0 ? default_dialect() : static_cast<Dialect>((code >> 16) - 1);
  }
};

/// The deepest that lists may nest.
inline constexpr int kMaxNesting = 64;

/// Reads values until `words` runs out. `callback` turns the host's number into a function.
Values decode(std::span<const double> words, const Handles& handles,
              const std::function<Callback(double)>& callback);

/// Appends `value`, with a new handle for each tensor. If it throws, none of those is left.
void encode(const Value& value, Handles& handles, Wire& words);
void encode_text(std::string_view text, Wire& words);

}  // namespace sampan
