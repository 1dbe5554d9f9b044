#include "extract/unit_scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "extract/extract_rules.h"
#include "extract/preprocess/condition_map.h"
#include "extract/preprocess/prelude.h"
#include "extract/preprocess/safe_copy.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxUnreadableInFile = 500;

std::string DescribeUnknowns(std::vector<std::string> macros) {
  std::vector<std::string> parts;
  if (std::erase(macros, kNoHeaderMark) > 0) parts.emplace_back("a header that was not found");
  if (!macros.empty()) {
    parts.push_back(fmt::format("{}, which {} not defined", JoinWithAnd(macros),
                                macros.size() == 1 ? "is" : "are"));
  }
  return JoinWithAnd(parts);
}

// `OpDefBuilder("Name")` or `OpDefBuilder builder(name)`.
bool IsBareOpBuilder(Tokens tokens) {
  return tokens[0].text == "OpDefBuilder" &&
         (IsAt(tokens, 1, "(") || (IsAt(tokens, 2, "(") && tokens[1].IsName()));
}

Finding ReportBareOpBuilder(const Location& location) {
  Finding finding = MakeFinding(kRegistrationUndecided, "", "OpDefBuilder",
                                "an op that is built with OpDefBuilder was not read", location);
  finding.fix = "Register it with REGISTER_OP, or check the built library instead.";
  return finding;
}

// A comment or a raw string that runs to the end of a file may have swallowed registrations.
bool MayHideRegistrations(const SourceFile& file) {
  return file.lexed.unclosed_line > 0 && file.lexed.text.find("REGISTER") != std::string::npos;
}

SourceFiles HeadersAmong(SourceFiles files) {
  std::erase_if(files, [](const SourceFile* file) { return IsCppUnit(file->path.native()); });
  return files;
}

// Returns true if a source file defines a registration macro. The only calls of that macro may be
// in a generated X-macro list that was not found.
bool DefinesListMacro(const SourceFile& file, const RegisteringNames& names) {
  return IsCppUnit(file.path.native()) &&
         std::ranges::any_of(
             file.macros, [&](const MacroDefinition& macro) { return names.Contains(macro.name); });
}

// Returns the files that are read only as part of the files that include them. A .cc file that is
// included conditionally is left out, since it may also be compiled on its own.
std::set<const SourceFile*> PartsOfOthers(const SourceFiles& files) {
  std::set<const SourceFile*> parts;
  for (const SourceFile* file : files) {
    int depth = 0;
    for (const SourceLine& line : file->lines) {
      depth +=
          static_cast<int>(line.OpensCondition()) - static_cast<int>(line.directive == "endif");
      const SourceFile* part = line.IsInclude() ? file->Header(line.tokens) : nullptr;
      if (part != nullptr && (depth == 0 || !IsCppUnit(part->path.native()))) parts.insert(part);
    }
  }
  return parts;
}

}  // namespace

UnitScan::UnitScan(const CppSources& sources, Registration kind)
    : kind_(kind),
      sources_(sources.tree, sources.files, sources.include_folders, MakePrelude(sources.defines)),
      header_names_(HeadersAmong(sources_.all()), kind),
      units_(ChooseUnits()),
      preprocessor_(sources_, units_) {}

SourceFiles UnitScan::ChooseUnits() {
  const RegisteringNames names(sources_.all(), kind_);
  std::vector<char> registers(sources_.all().size());
  ParallelFor(registers.size(), [&](std::size_t index) {
    const SourceFile& file = *sources_.all()[index];
    if (!names.AreUsedBy(file) && !DefinesListMacro(file, names) && !MayHideRegistrations(file))
      return;
    registers[index] = 1;
    sources_.KeepCodeOf(file);
  });

  // The second pass picks up included files that the first pass did not reach, such as files that
  // only include each other.
  const std::set<const SourceFile*> parts = PartsOfOthers(sources_.all());
  std::set<const SourceFile*> covered;
  SourceFiles units;
  for (const bool is_part : {false, true}) {
    for (const SourceFile* file : sources_.given()) {
      if (parts.contains(file) != is_part || (is_part && covered.contains(file))) continue;
      const SourceFiles reach = sources_.FilesIncludedBy(*file);
      covered.insert(reach.begin(), reach.end());
      const auto registers_any = [&](const SourceFile* part) {
        return registers[part->number] != 0;
      };
      if (std::ranges::any_of(reach, registers_any)) units.push_back(file);
    }
  }
  return units;
}

void UnitScan::Scan(std::size_t unit, const Visitor& visit, UnitNotes& notes) const {
  const SourceFiles reach = sources_.FilesIncludedBy(*units_[unit]);
  const RegisteringNames names(reach, kind_);
  const Expansion expansion = preprocessor_.Expand(*units_[unit]);
  notes.unreadable = expansion.errors;
  if (!expansion.errors.empty()) return;

  const std::vector<std::string_view>& macros = RegistrationMacros(kind_);
  Constants constants(expansion.tokens, *units_[unit], sources_);
  for (Tokens rest = expansion.tokens; !rest.empty(); rest = rest.subspan(1)) {
    if (rest[0].kind == Token::Kind::kMissingInclude) NoteMissingInclude(rest[0], notes);
    if (!rest[0].IsName()) continue;
    if (notes.unreadable.size() >= kMaxUnreadableInFile) {
      notes.unreadable.push_back(
          {.location = sources_.LocationOf(rest[0]),
           .reason = "too many others were unreadable to go on with this file"});
      break;
    }
    // `TF_NewKernelBuilder(const char* ...` is a declaration, not a call.
    const bool is_call =
        IsBuilderMacro(rest[0].text) || (IsAt(rest, 1, "(") && !IsAt(rest, 2, "const"));
    if (is_call && std::ranges::find(macros, rest[0].text) != macros.end()) {
      visit(rest, sources_.LocationOf(rest[0]), constants);
    } else if (kind_ == Registration::kOp && IsBareOpBuilder(rest)) {
      notes.findings.push_back(ReportBareOpBuilder(sources_.LocationOf(rest[0])));
    } else if (names.IsUnexpandedCall(rest) || header_names_.IsUnexpandedCall(rest)) {
      notes.unreadable.push_back(
          {.location = sources_.LocationOf(rest[0]),
           .reason = fmt::format("the macro {} is not defined; add its header's folder with -I, "
                                 "or define it with -D",
                                 rest[0].text)});
    }
  }
  NoteOpenConditions(expansion, reach, names, notes);
  for (const SourceFile* file : reach) {
    if (!MayHideRegistrations(*file) || !notes.unreadable.empty()) continue;
    notes.unreadable.push_back(
        {.location = {file->label, file->lexed.unclosed_line},
         .reason = "the file is cut off: a comment or a string is never closed"});
  }
}

void UnitScan::NoteOpenConditions(const Expansion& expansion, const SourceFiles& reach,
                                  const RegisteringNames& names, UnitNotes& notes) const {
  if (expansion.open_conditions.empty()) return;
  const ConditionMap conditions(reach, names);
  for (const OpenCondition& condition : expansion.open_conditions) {
    for (const std::string& op : conditions.OpsUnder(condition.file, condition.line)) {
      const std::string& macro = condition.macros.front();
      notes.findings.push_back(
          MakeFinding(kRegistrationUndecided, op, macro == kNoHeaderMark ? "" : macro,
                      fmt::format("{} registration depends on {}",
                                  kind_ == Registration::kOp ? "the" : "a kernel's",
                                  DescribeUnknowns(condition.macros)),
                      {sources_.all()[condition.file]->label, condition.line}));
      notes.findings.back().cause = notes.findings.back().message;
    }
  }
}

// Reports a missing #include unless it is a header. A missing header surfaces later as a name that
// cannot be resolved, but a missing X-macro list or code fragment would go unnoticed.
void UnitScan::NoteMissingInclude(const Token& mark, UnitNotes& notes) const {
  const std::vector<SourceLine>& lines = sources_.all()[mark.file]->lines;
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
                  sources_.LocationOf(mark)));
}

}  // namespace opcompat
