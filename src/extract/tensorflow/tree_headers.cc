#include "extract/tensorflow/tree_headers.h"

#include <algorithm>
#include <map>

#include "base/file.h"
#include "base/text.h"
#include "extract/tensorflow/dtype_enum.h"
#include "extract/tensorflow/dtype_reader.h"
#include "extract/tensorflow/header_classes.h"
#include "extract/text/lexer.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

// The files below one folder tensorflow/.
class PackageFiles {
 public:
  PackageFiles(const SourceTree& tree, const SourceTree::Path& parent)
      : tree_(tree), folder_(parent / "tensorflow") {}

  std::optional<SourceTree::Path> Locate(const char* name) const {
    return tree_.Locate(folder_ / name);
  }
  std::string Label(const char* name) const { return tree_.Display(folder_ / name); }
  // Returns "" if there is no such file.
  std::string Text(const char* name) const {
    const std::optional<SourceTree::Path> path = Locate(name);
    return path ? std::string(AsText(tree_.Read(*path), tree_.Display(*path))) : "";
  }

 private:
  const SourceTree& tree_;
  SourceTree::Path folder_;
};

constexpr char kTypesHeader[] = "core/framework/types.h";
constexpr char kTypesSource[] = "core/framework/types.cc";
constexpr char kTypesProto[] = "core/framework/types.proto";
constexpr char kVersionFile[] = "core/public/version.h";

std::optional<VersionNumber> ReadVersion(const PackageFiles& files) {
  const std::string header = files.Text(kVersionFile);
  if (const auto version = ParseVersion(DefinedValue(header, "TF_MAJOR_VERSION") + "." +
                                        DefinedValue(header, "TF_MINOR_VERSION"))) {
    return version;
  }
  // From 2.20 on, it is in a Bazel file.
  return ParseVersion(DefinedValue(files.Text("tf_version.bzl"), "TF_VERSION"));
}

// Adds the dtypes of a types.proto, and returns their numbers.
std::map<pb::DataType, int> ReadEnum(std::string_view proto, BuildDtypes& dtypes) {
  std::map<pb::DataType, int> numbers;
  for (const DtypeEnumValue& value : ReadDtypeEnum(proto)) {
    AddForkDtype(value.name, dtypes);
    numbers[DtypeOfEnumName(value.name)] = value.number;
  }
  return numbers;
}

void AddNameOf(const Token& enum_value, std::string name, BuildDtypes& dtypes) {
  if (!enum_value.text.starts_with("DT_") || DtypeFromName(enum_value.text)) return;
  AddForkDtype(enum_value.text, dtypes);
  dtypes.fork_names.emplace(std::move(name), DtypeOfEnumName(enum_value.text));
}

// types.h ties each C++ type to its dtype with `MATCH_TYPE_AND_ENUM(type, DT_NAME)`.
void ReadCppTypes(const LexedText& header, BuildDtypes& dtypes) {
  const Tokens tokens = header.tokens;
  for (auto macro = tokens.begin(); macro != tokens.end(); ++macro) {
    if (macro->text != "MATCH_TYPE_AND_ENUM") continue;
    const auto close = std::ranges::find(macro, tokens.end(), ")", &Token::text);
    if (close - macro >= 5) AddNameOf(close[-1], BareCppType({macro + 2, close - 2}), dtypes);
    macro = close - 1;
  }
}

// types.cc parses a dtype with `if (text == "name" || ...) { *dt = DT_NAME;`.
void ReadSpecNames(const LexedText& source, BuildDtypes& dtypes) {
  const Tokens tokens = source.tokens;
  std::vector<std::string> names;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    if (tokens[i].text == "if") names.clear();
    if (tokens[i - 1].text != "=") continue;
    if (tokens[i].IsString() && tokens[i - 2].text == "=") names.push_back(StringValue(tokens[i]));
    if (!tokens[i].IsName() || tokens[i - 2].text == "=") continue;
    for (std::string& name : std::exchange(names, {}))
      AddNameOf(tokens[i], std::move(name), dtypes);
  }
}

// A DataTypeSet lists each of its dtypes once, in the order of their numbers.
void SortAsSets(const std::map<pb::DataType, int>& numbers, TypeClasses& classes) {
  const auto rank = [&](pb::DataType dtype) {
    const auto found = numbers.find(dtype);
    return std::pair(found == numbers.end() ? static_cast<int>(dtype) : found->second, dtype);
  };
  for (auto& [name, dtypes] : classes) {
    std::ranges::sort(dtypes, {}, rank);
    dtypes.erase(std::unique(dtypes.begin(), dtypes.end()), dtypes.end());
  }
}

Findings ReportClassesOnlyDeclared(const LexedText& header, const std::string& label,
                                   const TypeClasses& classes) {
  Findings findings;
  for (const TypeClass& type_class : kTypeClasses) {
    const auto token = std::ranges::find(header.tokens, type_class.function, &Token::text);
    if (token == header.tokens.end() || type_class.spec_name.empty() ||
        classes.contains(type_class.function))
      continue;
    findings.push_back(ReportUnreadClass(type_class.spec_name, "its definition was not found",
                                         {label, token->line}));
  }
  return findings;
}

TreeHeaders ReadPackage(const CppSources& sources, const PackageFiles& files, bool holds_sources) {
  TreeHeaders headers{.holds_sources = holds_sources, .version = ReadVersion(files)};
  BuildDtypes& dtypes = headers.dtypes;
  const std::map<pb::DataType, int> numbers = ReadEnum(files.Text(kTypesProto), dtypes);
  dtypes.has_every_name = holds_sources && !numbers.empty();
  const LexedText header(files.Text(kTypesHeader));
  ReadCppTypes(header, dtypes);
  ReadSpecNames(LexedText(files.Text(kTypesSource)), dtypes);
  // Up to 1.4, the classes are lists in types.cc.
  for (const char* name : {kTypesHeader, kTypesSource}) {
    const std::optional<SourceTree::Path> path = files.Locate(name);
    if (!path || !dtypes.classes.empty() || !headers.findings.empty()) continue;
    HeaderClasses read = ReadHeaderClasses(sources, *path);
    dtypes.classes = std::move(read.classes);
    headers.findings = std::move(read.findings);
    if (name == std::string_view(kTypesHeader)) SortAsSets(numbers, dtypes.classes);
  }
  if (holds_sources && headers.findings.empty())
    headers.findings = ReportClassesOnlyDeclared(header, files.Label(kTypesHeader), dtypes.classes);
  for (const auto& [name, members] : dtypes.classes) {
    for (const pb::DataType dtype : members) AddForkDtype(DtypeName(dtype), dtypes);
  }
  return headers;
}

bool IsPackage(const PackageFiles& files) {
  return std::ranges::any_of(std::array{kTypesHeader, kTypesProto, kVersionFile},
                             [&](const char* name) { return files.Locate(name).has_value(); });
}

}  // namespace

TreeHeaders ReadTreeHeaders(const CppSources& sources, const SourceTree::Path& folder) {
  for (SourceTree::Path above = folder;; above = above.parent_path()) {
    const PackageFiles files(sources.tree, above);
    if (IsPackage(files)) return ReadPackage(sources, files, true);
    if (!above.has_relative_path() || sources.tree.IsRoot(above)) break;
  }
  for (const SourceTree::Path& include : sources.include_folders) {
    const PackageFiles files(sources.tree, include);
    if (IsPackage(files)) return ReadPackage(sources, files, false);
  }
  return {};
}

std::string DefinedValue(std::string text, std::string_view name) {
  std::ranges::replace(text, '\r', '\n');
  std::ranges::replace_if(
      text, [](char c) { return c == '\t' || c == '"' || c == '='; }, ' ');
  for (const std::string_view line : Split(text, '\n')) {
    std::vector<std::string_view> words = Split(line, ' ');
    std::erase_if(words, [](std::string_view word) { return word.empty() || word == "#define"; });
    if (words.size() >= 2 && words[0] == name) return std::string(words[1]);
  }
  return "";
}

}  // namespace opcompat
