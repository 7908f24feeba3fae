#include "bridge/bridge.h"

#include "calls/registry.h"
#include "ops/op.h"

namespace sampan {
namespace {

/// Unwinds the core when a host's function has thrown. The host holds the exception itself.
struct HostError : std::exception {};

/// A reply of up to so many words needs no allocation, so a full heap can still be reported.
constexpr size_t kReservedReply = 8192;

Wire room_for_reply() {
  Wire words;
  words.reserve(kReservedReply);
  return words;
}

}  // namespace

Bridge::Bridge(Host host) : host_(std::move(host)), reply_(room_for_reply()) {}

double Bridge::call(Request request, std::span<const double> arguments) {
  try {
    require<SystemError>(request.op() < registry().size(), "bridge", "there is no op number ",
                         request.op());
    const Value result = registry()[request.op()](decode(arguments), request.dialect());
    if (const auto* x = result.as<Tensor>()) return handles_.add(*x);
    if (reply_.capacity() > kReservedReply) reply_ = room_for_reply();
    reply_.clear();
    encode(result, handles_, reply_);
  } catch (const HostError&) {
    reply_ = {static_cast<double>(Tag::HostError)};
  } catch (const Error& error) {
    report(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    report(ErrorKind::Memory, "allocate: out of memory");
  } catch (const std::exception& error) {
    report(ErrorKind::System, error.what());
  }
  return 0;
}

std::span<std::byte> Bridge::bytes(double handle) const {
  const Tensor& x = handles_[handle];
  require<SystemError>(is_contiguous(x) && !is_on_gpu(x), "bridge",
                       "only a contiguous tensor in main memory has plain bytes");
  return {view_of(x).data, static_cast<size_t>(x.size() * size_of(x.dtype()))};
}

Callback Bridge::callback(double id) {
  const std::shared_ptr<void> lease(nullptr, [this, id](void* /*null*/) { host_.forget(id); });
  return [this, id, lease](const Values& arguments) {
    Wire words;
    encode(arguments, handles_, words);
    const std::optional<Wire> result = host_.invoke(id, words);
    if (!result) throw HostError();
    return decode(*result).at(0);
  };
}

Values Bridge::decode(std::span<const double> words) {
  return sampan::decode(words, handles_, [this](double id) { return callback(id); });
}

void Bridge::report(ErrorKind kind, std::string_view message) {
  // A message may quote an argument of any length. It is cut at the start of a character.
  size_t length = std::min(message.size(), kReservedReply - 4);
  while (length < message.size() && length > 0 && (message[length] & 0xC0) == 0x80) --length;
  reply_ = {static_cast<double>(Tag::Error), static_cast<double>(kind)};
  encode_text(message.substr(0, length), reply_);
}

}  // namespace sampan
