#include "extract/undecided.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "extract/extract_rules.h"
#include "extract/preprocess/condition_map.h"
#include "extract/preprocess/safe_copy.h"

namespace opcompat {
namespace {

std::string DescribeUnknowns(std::vector<std::string> macros) {
  std::vector<std::string> parts;
  if (std::erase(macros, kNoHeaderMark) > 0) parts.emplace_back("a header that was not found");
  if (!macros.empty()) {
    parts.push_back(fmt::format("{}, which {} not defined", JoinWithAnd(macros),
                                macros.size() == 1 ? "is" : "are"));
  }
  return JoinWithAnd(parts);
}

}  // namespace

void NoteOpenConditions(const Expansion& expansion, const SourceFiles& reach,
                        const RegisteringNames& names, const SourceSet& sources, UnitNotes& notes) {
  if (expansion.open_conditions.empty()) return;
  const ConditionMap conditions(reach, names);
  for (const OpenCondition& condition : expansion.open_conditions) {
    const std::set<std::string> ops = conditions.OpsUnder(condition.file, condition.line);
    if (!ops.empty()) notes.undecided.push_back(condition);
    for (const std::string& op : ops) {
      const std::string& macro = condition.macros.front();
      notes.findings.push_back(
          MakeFinding(kRegistrationUndecided, op, macro == kNoHeaderMark ? "" : macro,
                      fmt::format("{} registration depends on {}",
                                  names.kind() == Registration::kOp ? "the" : "a kernel's",
                                  DescribeUnknowns(condition.macros)),
                      {sources.all()[condition.file]->label, condition.line}));
      notes.findings.back().cause = notes.findings.back().message;
    }
  }
}

void NoteMissingInclude(const Token& mark, const SourceSet& sources, UnitNotes& notes) {
  const std::vector<SourceLine>& lines = sources.all()[mark.file]->lines;
  const auto line = std::ranges::lower_bound(lines, mark.line, {}, &SourceLine::number);
  if (line == lines.end() || !line->IsInclude() || IsAt(line->tokens, 0, "<")) return;
  const std::string name = HeaderName(line->tokens);
  const bool is_header = IsCppHeader(name) || IsSupportLibraryHeader(name) ||
                         (!name.empty() && !std::filesystem::path(name).has_extension());
  if (is_header) return;
  notes.findings.push_back(
      MakeFinding(kRegistrationUndecided, "", name,
                  fmt::format("#include {} was not read, and may hold registrations",
                              Abbreviate(Spelling(line->tokens), 200)),
                  sources.LocationOf(mark)));
}

}  // namespace opcompat
