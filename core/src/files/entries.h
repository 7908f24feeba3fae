// A bridge has no dictionary, so named things cross it as a list of [name, value] entries.
#pragma once

#include <map>

#include "check.h"
#include "sampan/value.h"

namespace sampan {

/// `T` is Tensor or std::string.
template <class T>
std::pair<std::string, T> entry_of(std::string_view op, const Value& entry) {
  const auto* pair = entry.as<Values>();
  require<TypeError>(pair && pair->size() == 2, op, "an entry must be a name and a value, got ",
                     describe(entry));
  const auto* name = pair->front().as<std::string>();
  require<TypeError>(name, op, "a name must be text, got ", describe(pair->front()));
  const T* item = pair->back().as<T>();
  require<TypeError>(item, op, "\"", *name, "\" must be ",
                     std::is_same_v<T, Tensor> ? "a tensor" : "text", ", got ",
                     describe(pair->back()));
  return {*name, *item};
}

template <class T>
std::map<std::string, T> from_entries(std::string_view op, const Values& entries) {
  std::map<std::string, T> named;
  for (const Value& entry : entries) named.insert(entry_of<T>(op, entry));
  return named;
}

/// `named` is any range of pairs.
Values to_entries(const auto& named) {
  Values entries;
  for (const auto& [name, item] : named) entries.push_back({name, item});
  return entries;
}

}  // namespace sampan
