#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/location.h"

namespace opcompat {

// One table of a TOML file. Asking for a key is what makes it a known one. An absent key gives an
// empty value; an empty string or a value of another type is an error at its line.
class ConfigTable {
 public:
  // The top table. Messages call the file `label`, and its paths start from `folder`.
  static ConfigTable Parse(std::string_view bytes, std::string label, std::string folder);

  std::string String(std::string_view key) const;
  // From a list, or from a single string.
  std::vector<std::string> Strings(std::string_view key) const;
  std::optional<std::chrono::year_month_day> Date(std::string_view key) const;

  // As spelt from the working folder. A pull request can edit the file, so a path that would load
  // a library or read standard input is an error.
  std::string Path(std::string_view key) const;
  std::vector<std::string> Paths(std::string_view key) const;
  // Likewise, but tf:VERSION is allowed too.
  std::string Source(std::string_view key) const;
  std::vector<std::string> Sources(std::string_view key) const;

  // [key] and [[key]].
  ConfigTable Table(std::string_view key) const;
  std::vector<ConfigTable> Tables(std::string_view key) const;

  std::vector<std::string> Keys() const;
  Location location() const;

  // Points at the key, or at the table if it has no such key.
  Error ErrorAtKey(std::string_view key, std::string_view message) const;

  // Throws for a key, here or in a table below, that nobody asked for.
  void RefuseUnknownKeys() const;

 private:
  // Keeps toml++, which is slow to compile, out of this header.
  struct State;

  explicit ConfigTable(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::string ResolvePath(std::string_view key, const std::string& written) const;
  std::string ResolveSource(std::string_view key, const std::string& written) const;

  std::shared_ptr<const State> state_;
};

}  // namespace opcompat
