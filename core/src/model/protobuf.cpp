#include "model/protobuf.h"

namespace sampan::model {

using Wire = protozero::pbf_wire_type;

bool Message::next() {
  if (is_unread_) reader_.skip();
  is_unread_ = reader_.next();
  return is_unread_;
}

void Message::take(Wire type) {
  if (!reader_.has_wire_type(type)) throw protozero::unknown_pbf_wire_type_exception();
  is_unread_ = false;
}

int64_t Message::integer() {
  take(Wire::varint);
  return reader_.get_int64();
}

float Message::real() {
  take(Wire::fixed32);
  return reader_.get_float();
}

std::string_view Message::bytes() {
  take(Wire::length_delimited);
  const auto view = reader_.get_view();
  return {view.data(), view.size()};
}

void Message::append(Ints& integers) {
  if (reader_.has_wire_type(Wire::varint)) return integers.push_back(integer());
  take(Wire::length_delimited);
  for (const int64_t number : reader_.get_packed_int64()) integers.push_back(number);
}

void Message::append(std::string& elements) {
  if (is_packed()) {
    elements += bytes();
    return;
  }
  const char* start = reader_.data().data();
  take(reader_.has_wire_type(Wire::fixed32) ? Wire::fixed32 : Wire::fixed64);
  reader_.skip();
  elements.append(start, reader_.data().data());
}

}  // namespace sampan::model
