#include "policy/config_table.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "pbtxt/text_reader.h"
#include "policy/path_guard.h"
#include "release/catalog.h"

namespace opcompat {

struct TomlDocument {
  std::string text{}, label{}, folder{};
  toml::table top{};
  // An empty table that is returned in place of any table that the file lacks.
  toml::table absent{};
  std::map<const toml::table*, std::set<std::string>> known_keys{};

  // toml++ counts columns in characters.
  Error ErrorAtPosition(const toml::source_position& position, std::string_view message) const {
    std::size_t offset = 0;
    for (toml::source_position at{1, 1}; at < position && offset < text.size();) {
      at = text[offset] == '\n' ? toml::source_position{at.line + 1, 1}
                                : toml::source_position{at.line, at.column + 1};
      ++offset;
      while (offset < text.size() && IsUtf8Continuation(text[offset])) ++offset;
    }
    return ErrorAt(label, text, offset, message);
  }

  // toml++ limits the nesting of values, but overflows the stack on a key with enough dots.
  void RefuseDeepKeys() const {
    constexpr int kMostDots = 200;
    for (const std::string_view line : Split(text, '\n')) {
      if (std::ranges::count(line, '.') <= kMostDots) continue;
      throw ErrorAt(label, text, line.data() - text.data(),
                    fmt::format("a line can hold at most {} dots; split this one", kMostDots));
    }
  }

  void RefuseUnknownKeysIn(const toml::node& node) {
    if (const toml::array* items = node.as_array()) {
      for (const toml::node& item : *items) RefuseUnknownKeysIn(item);
    }
    const toml::table* table = node.as_table();
    if (table == nullptr) return;
    const std::set<std::string>& known = known_keys[table];
    for (const auto& [key, value] : *table) {
      const std::string name(key.str());
      if (!known.contains(name)) throw ErrorAtPosition(key.source().begin, Unknown(name, known));
      RefuseUnknownKeysIn(value);
    }
  }

  std::string Unknown(const std::string& key, const std::set<std::string>& known) {
    const std::vector<std::string> names(known.begin(), known.end());
    std::string advice = DidYouMean(key, names);
    if (advice.empty() && known_keys[&top].contains(key))
      advice = "; it belongs above the first [table]";
    if (advice.empty()) advice = "; the keys here are " + JoinWithAnd(names);
    return fmt::format("unknown key '{}'{}", key, advice);
  }
};

struct ConfigTable::State {
  std::shared_ptr<TomlDocument> document;
  const toml::table* table;

  const toml::node* Ask(std::string_view key) const {
    document->known_keys[table].emplace(key);
    return table->get(key);
  }

  ConfigTable Child(const toml::table* child) const {
    return ConfigTable(std::make_shared<State>(State{document, child}));
  }

  std::string TextOf(const toml::node& node, std::string_view key) const {
    const std::optional<std::string> text = node.value_exact<std::string>();
    if (text && text->find('\0') != std::string::npos) {
      throw document->ErrorAtPosition(node.source().begin, "a string cannot hold a NUL");
    }
    if (text && !Trim(*text).empty()) return *text;
    throw document->ErrorAtPosition(
        node.source().begin,
        fmt::format("'{}' {}", key, text ? "cannot be blank" : "takes a string in quotes"));
  }
};

ConfigTable ConfigTable::Parse(std::string_view bytes, std::string label, std::string folder) {
  const auto document = std::make_shared<TomlDocument>();
  document->text = AsText(bytes, label);
  document->label = std::move(label);
  document->folder = std::move(folder);
  document->RefuseDeepKeys();
  try {
    document->top = toml::parse(std::string_view(document->text));
  } catch (const toml::parse_error& error) {
    RefuseConflictMarkers(document->text, document->label);
    throw document->ErrorAtPosition(error.source().begin, error.description());
  }
  return ConfigTable(std::make_shared<State>(State{document, &document->top}));
}

std::string ConfigTable::String(std::string_view key) const {
  const toml::node* node = state_->Ask(key);
  return node == nullptr ? "" : state_->TextOf(*node, key);
}

std::vector<std::string> ConfigTable::Strings(std::string_view key) const {
  const toml::node* node = state_->Ask(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {state_->TextOf(*node, key)};
  std::vector<std::string> texts;
  for (const toml::node& item : *node->as_array()) texts.push_back(state_->TextOf(item, key));
  return texts;
}

std::optional<std::chrono::year_month_day> ConfigTable::Date(std::string_view key) const {
  const toml::node* node = state_->Ask(key);
  if (node == nullptr) return std::nullopt;
  std::optional<toml::date> date = node->value_exact<toml::date>();
  if (const auto quoted = node->value_exact<std::string>()) {
    try {
      date = toml::parse("date = " + *quoted)["date"].value_exact<toml::date>();
    } catch (const toml::parse_error&) {
      date.reset();
    }
  }
  if (!date) throw ErrorAtKey(key, fmt::format("'{}' takes a date such as 2030-06-30", key));
  return std::chrono::year(date->year) / date->month / date->day;
}

std::vector<ConfigTable::Scalar> ConfigTable::Scalars(std::string_view key) const {
  const auto read = [&](const toml::node& node) -> Scalar {
    if (const auto flag = node.value_exact<bool>()) return *flag;
    if (const auto whole = node.value_exact<std::int64_t>()) return *whole;
    if (const auto real = node.value_exact<double>()) return *real;
    if (const auto text = node.value_exact<std::string>()) return *text;
    throw ErrorAtKey(
        key, fmt::format("'{}' takes a number, a string, true or false, or a list of those", key));
  };
  const toml::node* node = state_->Ask(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {read(*node)};
  std::vector<Scalar> scalars;
  for (const toml::node& item : *node->as_array()) scalars.push_back(read(item));
  return scalars;
}

bool ConfigTable::IsList(std::string_view key) const {
  const toml::node* node = state_->Ask(key);
  return node != nullptr && node->is_array();
}

std::string ConfigTable::ResolvePath(std::string_view key, const std::string& written) const {
  const std::filesystem::path folder = state_->document->folder;
  std::filesystem::path path = (folder / written).lexically_normal();
  // Normalising "link/.." changes its meaning if "link" is a symlink, so keep such a path as
  // written.
  std::error_code unreadable;
  if (!std::filesystem::equivalent(folder / written, path, unreadable) &&
      std::filesystem::exists(folder / written, unreadable)) {
    path = folder / written;
  }
  if (path == "-" && written != "-") path = "./-";
  std::string_view hazard = HazardOfPath(written == "-" ? written : path.string());
  if (written.find(':') != std::string::npos) hazard = "a revision or a release";
  if (hazard.empty()) return path;
  throw ErrorAtKey(key, fmt::format("'{}' cannot name {} here; give '{}' on the command line", key,
                                    hazard, written));
}

std::string ConfigTable::ResolveSource(std::string_view key, const std::string& written) const {
  return IsReleaseSpelling(written) ? written : ResolvePath(key, written);
}

std::string ConfigTable::Path(std::string_view key) const {
  const std::string written = String(key);
  return written.empty() ? "" : ResolvePath(key, written);
}

std::vector<std::string> ConfigTable::Paths(std::string_view key) const {
  std::vector<std::string> paths = Strings(key);
  for (std::string& path : paths) path = ResolvePath(key, path);
  return paths;
}

std::string ConfigTable::Source(std::string_view key) const {
  const std::string written = String(key);
  return written.empty() ? "" : ResolveSource(key, written);
}

std::vector<std::string> ConfigTable::Sources(std::string_view key) const {
  std::vector<std::string> sources = Strings(key);
  for (std::string& source : sources) source = ResolveSource(key, source);
  return sources;
}

ConfigTable ConfigTable::Table(std::string_view key) const {
  const toml::node* node = state_->Ask(key);
  if (node == nullptr) return state_->Child(&state_->document->absent);
  if (!node->is_table()) throw ErrorAtKey(key, fmt::format("'{0}' is a table: write [{0}]", key));
  return state_->Child(node->as_table());
}

std::vector<ConfigTable> ConfigTable::Tables(std::string_view key) const {
  const toml::node* node = state_->Ask(key);
  if (node == nullptr) return {};
  const toml::array* items = node->as_array();
  if (items == nullptr || !(items->empty() || items->is_array_of_tables())) {
    throw ErrorAtKey(key, fmt::format("'{0}' is a list of tables: write [[{0}]]", key));
  }
  std::vector<ConfigTable> tables;
  for (const toml::node& item : *items) tables.push_back(state_->Child(item.as_table()));
  return tables;
}

std::vector<std::string> ConfigTable::Keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, value] : *state_->table) keys.emplace_back(key.str());
  return keys;
}

Location ConfigTable::location() const {
  return {state_->document->label, static_cast<int>(state_->table->source().begin.line)};
}

Error ConfigTable::ErrorAtKey(std::string_view key, std::string_view message) const {
  const toml::table& table = *state_->table;
  const auto found = table.find(key);
  return state_->document->ErrorAtPosition(
      (found == table.end() ? table.source() : found->first.source()).begin, message);
}

void ConfigTable::RefuseUnknownKeys() const {
  state_->document->RefuseUnknownKeysIn(*state_->table);
}

}  // namespace opcompat
