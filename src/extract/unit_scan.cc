#include "extract/unit_scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/error.h"
#include "extract/evaluate/statements.h"
#include "extract/preprocess/prelude.h"
#include "extract/reading_cache.h"
#include "extract/registration/builder_uses.h"
#include "extract/registration/direct_registrations.h"
#include "extract/undecided.h"
#include "extract/unit_choice.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxUnreadableInFile = 500;

SourceFiles HeadersAmong(SourceFiles files) {
  std::erase_if(files, [](const SourceFile* file) { return IsCppUnit(file->path.native()); });
  return files;
}

// A library that has its own REGISTER_KERNEL_BUILDER or REGISTER_OP implements it in the .cc file
// beside the header. That code registers nothing but what the macro's calls say.
bool ImplementsBuilderMacro(const SourceFile& unit) {
  return std::ranges::any_of(unit.headers, [&](const auto& named) {
    const SourceFile* header = named.second;
    return header != nullptr && header->text->defines_builder_macro &&
           header->path.parent_path() / header->path.stem() ==
               unit.path.parent_path() / unit.path.stem();
  });
}

}  // namespace

// One scan of one unit.
class UnitScan::Pass {
 public:
  Pass(const UnitScan& scan, const SourceFile& unit, const Visitor& visit,
       const std::vector<OpenCondition>& inverted)
      : scan_(scan),
        sources_(scan.sources_),
        unit_(unit),
        visit_(visit),
        reach_(sources_.FilesIncludedBy(unit)),
        names_(reach_, scan.kind_),
        own_(scan.preprocessor_.Expand(unit, inverted), unit, sources_) {}

  UnitNotes Run() {
    notes_.unreadable = own_.expansion.errors;
    if (!notes_.unreadable.empty()) return notes_;
    VisitRegistrations();
    if (scan_.kind_ == Registration::kOp && !ImplementsBuilderMacro(unit_)) {
      notes_.direct =
          FindDirectRegistrations(own_.expansion.tokens, own_.constants, sources_, notes_.findings);
    }
    NoteOpenConditions(own_.expansion, reach_, names_, sources_, notes_);
    for (const auto& [file, other] : others_)
      NoteOpenConditions(other.expansion, sources_.FilesIncludedBy(*sources_.all()[file]), names_,
                         sources_, notes_);
    for (const SourceFile* file : reach_) {
      if (!MayHideRegistrations(*file) || !notes_.unreadable.empty()) continue;
      notes_.unreadable.push_back(
          {.location = {file->label, file->lexed.unclosed_line},
           .reason = "the file is cut off: a comment or a string is never closed"});
    }
    notes_.consulted.beside_headers = own_.constants.names().headers_followed();
    return std::move(notes_);
  }

 private:
  // A unit after preprocessing.
  struct ExpandedUnit {
    ExpandedUnit(Expansion expanded, const SourceFile& unit, const SourceSet& sources)
        : expansion(std::move(expanded)), constants(expansion.tokens, unit, sources) {}

    Expansion expansion;
    Constants constants;
  };

  void VisitRegistrations() {
    const Tokens code = own_.expansion.tokens;
    const std::vector<std::string_view>& macros = RegistrationMacros(scan_.kind_);
    for (Tokens rest = code; !rest.empty(); rest = rest.subspan(1)) {
      const Token& token = rest[0];
      if (token.kind == Token::Kind::kMissingInclude) NoteMissingInclude(token, sources_, notes_);
      if (!token.IsName()) continue;
      if (notes_.unreadable.size() >= kMaxUnreadableInFile)
        return Refuse(rest, "too many others were unreadable to go on with this file");
      // `TF_NewKernelBuilder(const char* ...` is a declaration, not a call.
      const bool is_call =
          IsBuilderMacro(token.text) || (IsAt(rest, 1, "(") && !IsAt(rest, 2, "const"));
      if (!is_call || std::ranges::find(macros, token.text) == macros.end()) {
        if (names_.IsUnexpandedCall(rest) || scan_.header_names_.IsUnexpandedCall(rest)) {
          Refuse(rest, fmt::format("the macro {} is not defined; add its header's folder with -I, "
                                   "or define it with -D",
                                   token.text));
        }
      } else if (token.text == kNewOpBuilder || token.text == kNewKernelBuilder) {
        VisitBuilder(code, &token - code.data());
      } else {
        own_.constants.MoveTo(token);
        if (std::optional<Unreadable> failure = visit_(rest, token, own_.constants)) {
          failure->fingerprint = Fingerprint(FirstStatement(rest));
          notes_.unreadable.push_back(std::move(*failure));
        }
      }
    }
  }

  void Refuse(Tokens rest, std::string reason) {
    notes_.unreadable.push_back(
        {sources_.LocationOf(rest[0]), "", std::move(reason), Fingerprint(FirstStatement(rest))});
  }

  void VisitBuilder(Tokens code, std::size_t index) try {
    BuilderUses uses(
        own_.constants, scan_.kind_ == Registration::kOp ? kOpBuilderApi : kKernelBuilderApi,
        {.read = visit_,
         .other_units = [&](const Definition& function) { return UnitsThatMayCall(function); },
         .is_in_header =
             [&](const Token& token) {
               return IsCppHeader(sources_.all()[token.file]->path.native());
             }});
    std::vector<Unreadable> failures = uses.Read(code, index);
    if (!ImplementsBuilderMacro(unit_))
      std::ranges::move(failures, std::back_inserter(notes_.unreadable));
  } catch (const Error& error) {
    Refuse(code.subspan(index), error.what());
  }

  // Returns this unit, and each other one that has the function's name in it. A function of a
  // header and a template are left to the units that have their code.
  std::vector<Constants*> UnitsThatMayCall(const Definition& function) {
    names_.AddFunction(function.name);
    std::vector<Constants*> units;
    const SourceFile& home = *sources_.all()[function.value.front().file];
    if (function.is_static || !function.template_parameters.empty() ||
        IsCppHeader(home.path.native()))
      return units;
    notes_.consulted.all_units = true;
    units.push_back(&own_.constants);
    for (const SourceFile* file : sources_.given()) {
      if (file == &unit_ || !IsCppUnit(file->path.native()) ||
          file->lexed.text.find(function.name) == std::string_view::npos) {
        continue;
      }
      if (!others_.contains(file->number)) {
        Expansion expansion = scan_.preprocessor_.Expand(*file);
        std::ranges::copy(expansion.errors, std::back_inserter(notes_.unreadable));
        others_.try_emplace(file->number, std::move(expansion), *file, sources_);
      }
      units.push_back(&others_.at(file->number).constants);
    }
    return units;
  }

  const UnitScan& scan_;
  const SourceSet& sources_;
  const SourceFile& unit_;
  const Visitor& visit_;
  SourceFiles reach_;
  RegisteringNames names_;
  ExpandedUnit own_;
  // By the number of the file.
  std::map<int, ExpandedUnit> others_;
  UnitNotes notes_;
};

UnitScan::UnitScan(const CppSources& sources, Registration kind)
    : kind_(kind),
      sources_(sources.tree, sources.files, sources.include_folders, MakePrelude(sources.defines),
               TextsOf(sources)),
      header_names_(HeadersAmong(sources_.all()), kind),
      units_(ChooseUnits(sources_, kind)),
      preprocessor_(sources_) {}

UnitNotes UnitScan::Scan(const SourceFile& unit, const Visitor& visit,
                         const std::vector<OpenCondition>& inverted) const {
  return Pass(*this, unit, visit, inverted).Run();
}

}  // namespace opcompat
