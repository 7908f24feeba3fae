#include "ops/index_text.h"

#include <charconv>

#include "check.h"

namespace sampan {
namespace {

/// The pieces between separators, without the spaces around them.
std::vector<std::string_view> pieces(std::string_view text, char separator) {
  std::vector<std::string_view> found;
  for (size_t start = 0, end = 0; end < text.size() || found.empty(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    std::string_view piece = text.substr(start, end - start);
    piece.remove_prefix(std::min(piece.find_first_not_of(' '), piece.size()));
    found.push_back(piece.substr(0, piece.find_last_not_of(' ') + 1));
  }
  return found;
}

}  // namespace

Values parse_index(std::string_view text) {
  const auto integer = [&](std::string_view digits) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    require(error == std::errc() && end == digits.data() + digits.size(), "index", "cannot read \"",
            digits, "\" in \"", text, "\": each part is an integer, start:stop:step, ... or None");
    return number;
  };
  const auto bound = [&](std::string_view digits) {
    return digits.empty() ? std::nullopt : std::optional(integer(digits));
  };

  Values parts;
  std::vector<std::string_view> written = pieces(text, ',');
  if (written.size() > 1 && written.back().empty()) written.pop_back();  // Python allows "0,".
  for (const std::string_view part : written) {
    std::vector<std::string_view> bounds = pieces(part, ':');
    if (part == "...") {
      parts.emplace_back(Ellipsis());
    } else if (part == "None") {
      parts.emplace_back(None());
    } else if (bounds.size() == 2 || bounds.size() == 3) {
      bounds.resize(3);
      parts.emplace_back(Slice{bound(bounds[0]), bound(bounds[1]), bound(bounds[2])});
    } else {
      parts.emplace_back(integer(part));
    }
  }
  return parts;
}

}  // namespace sampan
