#pragma once

#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>

#include "sampan/shape.h"

namespace sampan::model {

/// The fields of a message from an untrusted file. protozero only asserts a field's wire type, and
/// this checks it. Bad bytes throw a `protozero::exception`.
class Message {
 public:
  explicit Message(std::string_view bytes) : reader_(bytes.data(), bytes.size()) {}

  /// Goes to the next field, if there is one. A field that was not read is skipped.
  bool next();
  /// Whether it is at a field of this number that is not yet read.
  bool is(uint32_t number) const { return is_unread_ && reader_.tag() == number; }
  bool is_packed() const {
    return reader_.has_wire_type(protozero::pbf_wire_type::length_delimited);
  }

  int64_t integer();
  float real();
  std::string_view bytes();
  std::string text() { return std::string(bytes()); }
  /// These append a repeated field, packed or not. The second takes numbers of a fixed width.
  void append(Ints& integers);
  void append(std::string& elements);

 private:
  void take(protozero::pbf_wire_type type);

  protozero::pbf_reader reader_;
  bool is_unread_ = false;
};

}  // namespace sampan::model
