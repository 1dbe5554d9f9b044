#include "pbtxt/patch/diff_paths.h"

#include <google/protobuf/io/tokenizer.h>

#include <algorithm>

#include "base/text.h"

namespace opcompat {

std::string ParseHeaderPath(std::string_view text) {
  std::string path(Trim(text.substr(0, text.find('\t'))));
  // An unusual name is quoted as in C.
  if (path.size() >= 2 && path.front() == '"' && path.back() == '"') {
    std::string unquoted;
    google::protobuf::io::Tokenizer::ParseString(path, &unquoted);
    return unquoted;
  }
  return path == "/dev/null" ? "" : path;
}

bool HasEpochTime(std::string_view header) {
  const std::string_view time = header.substr(std::min(header.find('\t'), header.size()));
  return time.starts_with("\t1970-01-01 ") || time.starts_with("\t1969-12-31 ");
}

std::optional<SidePrefixes> PrefixesOf(std::string_view old_name, std::string_view new_name) {
  const auto starts_part = [](std::string_view name, std::size_t size) {
    return size == name.size() || name[name.size() - size - 1] == '/';
  };
  const auto differing =
      std::mismatch(old_name.rbegin(), old_name.rend(), new_name.rbegin(), new_name.rend());
  for (std::size_t size = differing.first - old_name.rbegin(); size > 0; --size) {
    if (!starts_part(old_name, size) || !starts_part(new_name, size)) continue;
    return SidePrefixes{std::string(old_name.substr(0, old_name.size() - size)),
                        std::string(new_name.substr(0, new_name.size() - size))};
  }
  return std::nullopt;
}

std::string WithoutGitPrefix(const std::string& name) {
  return name.starts_with("a/") || name.starts_with("b/") ? name.substr(2) : name;
}

std::string PathOfGitHeader(std::string_view names) {
  // Names may contain spaces. With git's default prefixes both names have the same length, so try
  // the middle of the line before the first space.
  const std::size_t middle = names.size() / 2;
  for (const std::size_t space : {middle, names.find(' ')}) {
    if (space >= names.size() || names[space] != ' ') continue;
    const std::string new_name = ParseHeaderPath(names.substr(space));
    if (const auto prefixes = PrefixesOf(ParseHeaderPath(names.substr(0, space)), new_name))
      return new_name.substr(prefixes->after.size());
  }
  return "";
}

}  // namespace opcompat
