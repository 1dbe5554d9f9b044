#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"
#include "base/location.h"

namespace opcompat {

// One table of a TOML file. Reading a key marks it as known for RefuseUnknownKeys. The getters
// return an empty value for an absent key. For a blank string or a value of the wrong type, they
// throw an error that points at its line.
class ConfigTable {
 public:
  // Parses a file and returns its top-level table. `label` names the file in messages, and relative
  // paths in it are resolved against `folder`.
  static ConfigTable Parse(std::string_view bytes, std::string label, std::string folder);

  std::string String(std::string_view key) const;
  // Accepts either a list of strings or a single string.
  std::vector<std::string> Strings(std::string_view key) const;
  std::optional<std::chrono::year_month_day> Date(std::string_view key) const;

  using Scalar = std::variant<bool, std::int64_t, double, std::string>;
  // Accepts either a list of such values or a single one. IsList tells the two apart.
  std::vector<Scalar> Scalars(std::string_view key) const;
  bool IsList(std::string_view key) const;

  // Return paths that can be opened from the working folder. An untrusted pull request can edit the
  // file, so a path that would load a library or read standard input is an error.
  std::string Path(std::string_view key) const;
  std::vector<std::string> Paths(std::string_view key) const;
  // Like Path and Paths, but these also accept tf:VERSION.
  std::string Source(std::string_view key) const;
  std::vector<std::string> Sources(std::string_view key) const;

  // Table reads a [key] table, and Tables reads a [[key]] array of tables.
  ConfigTable Table(std::string_view key) const;
  std::vector<ConfigTable> Tables(std::string_view key) const;

  std::vector<std::string> Keys() const;
  Location location() const;

  // Points at the key, or at the table if it has no such key.
  Error ErrorAtKey(std::string_view key, std::string_view message) const;

  // Throws if this table or a nested one has a key that was never read.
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
