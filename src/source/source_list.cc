#include "source/source_list.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "extract/source_tree.h"
#include "registry/op_def.h"
#include "registry/unread_ops.h"
#include "release/catalog.h"
#include "runtime/runtime.h"
#include "source/git/tree.h"

namespace opcompat {
namespace {

bool IsNameOnDisk(const std::string& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent);
}

bool IsNameInRevision(const std::string& spelling) try {
  const std::optional<RevisionPath> parts = SplitRevision(spelling);
  if (!parts || IsReleaseSpelling(spelling)) return false;
  const auto repository = std::make_shared<const GitRepository>(".");
  const std::optional<std::string> commit = repository->FindCommit(parts->revision);
  return commit && GitTree(repository, *commit, "").Has(repository->PathOnDisk(parts->path));
} catch (const Error&) {
  return false;
}

std::string AtRevision(const std::string& revision, const std::string& source) {
  const bool is_relative_path = source != "-" && !source.starts_with('/') &&
                                source.find(':') == std::string::npos && !IsLibraryPath(source);
  return !revision.empty() && is_relative_path ? revision + ":" + source : source;
}

// The length of the first source in `text`: the longest start that names something. If none does,
// it ends at the first "+" that stands alone.
std::size_t LengthOfFirstSource(const std::string& text, const std::string& revision) {
  if (text.find('+') == std::string::npos) return text.size();
  for (std::size_t end = text.size(); end != std::string::npos && end > 0;
       end = text.rfind('+', end - 1)) {
    const std::string source = AtRevision(revision, text.substr(0, end));
    if (IsNameOnDisk(source) || IsNameInRevision(source)) return end;
  }
  std::size_t plus = text.find('+');
  while (plus != std::string::npos && text.compare(plus, 2, "++") == 0)
    plus = text.find('+', text.find_first_not_of('+', plus));
  return std::min(plus, text.size());
}

bool IsSameRegistration(const OpEntry& one, const OpEntry& other) {
  const bool are_both_cpp = IsCppFile(one.location.path) && IsCppFile(other.location.path);
  const bool are_at_one_place = one.location.line == other.location.line &&
                                NormalPath(one.location.path) == NormalPath(other.location.path);
  return SameSignature(*one.def, *other.def) && (!are_both_cpp || are_at_one_place);
}

}  // namespace

SourceList SplitSources(const std::string& spelling) {
  if (spelling.find('+') == std::string::npos) return {spelling};
  SourceList sources;
  std::string revision;
  for (std::size_t begin = 0; begin <= spelling.size();) {
    const std::size_t length = LengthOfFirstSource(spelling.substr(begin), revision);
    if (length == 0) throw Error("'{}' needs a source on each side of its '+'", spelling);
    const std::string& source =
        sources.emplace_back(AtRevision(revision, spelling.substr(begin, length)));
    const std::optional<RevisionPath> parts = SplitRevision(source);
    if (parts && !IsReleaseSpelling(source) && !IsNameOnDisk(source)) revision = parts->revision;
    begin += length + 1;
  }
  return sources;
}

SourceList SplitEachSource(const std::vector<std::string>& spellings) {
  SourceList sources;
  for (const std::string& spelling : spellings) {
    for (std::string& source : SplitSources(spelling)) sources.push_back(std::move(source));
  }
  return sources;
}

std::string JoinSources(const SourceList& sources) { return Join(sources, "+"); }

Registry CombineRegistries(std::vector<Registry> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  SourceList labels;
  std::vector<OpEntry> entries;
  std::shared_ptr<UnreadOps> unread;
  std::map<std::string_view, const OpEntry*> first_of_name;
  for (const Registry& part : parts) {
    labels.push_back(part.label());
    for (const OpEntry& op : part.ops()) {
      const auto [first, is_new] = first_of_name.emplace(op.name(), &op);
      if (is_new || !IsSameRegistration(*first->second, op)) entries.push_back(op);
    }
    entries.insert(entries.end(), part.duplicates().begin(), part.duplicates().end());
    if (part.unread() == nullptr) continue;
    if (unread == nullptr) unread = std::make_shared<UnreadOps>();
    std::ranges::copy(part.unread()->hidden, std::back_inserter(unread->hidden));
    std::ranges::copy(part.unread()->direct, std::back_inserter(unread->direct));
  }
  return {JoinSources(labels), std::move(entries), std::move(unread)};
}

void RefuseDisagreement(const std::vector<Registry>& parts) {
  if (parts.size() < 2) return;
  std::map<std::string_view, const OpEntry*> first_of_name;
  for (const Registry& part : parts) {
    for (const OpEntry& op : part.ops()) {
      const OpEntry& first = *first_of_name.emplace(op.name(), &op).first->second;
      if (SameSignature(*first.def, *op.def)) continue;
      throw Error("{}: op {} differs from the one at {}", ToString(op.location), op.name(),
                  ToString(first.location));
    }
  }
}

}  // namespace opcompat
