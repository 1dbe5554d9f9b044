#include "extract/unit_choice.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "extract/preprocess/registering_names.h"

namespace opcompat {
namespace {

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

SourceFiles ChooseUnits(SourceSet& sources, Registration kind) {
  const RegisteringNames names(sources.all(), kind);
  std::vector<char> registers(sources.all().size());
  ParallelFor(registers.size(), [&](std::size_t index) {
    const SourceFile& file = *sources.all()[index];
    if (!names.AreUsedBy(file) && !DefinesListMacro(file, names) && !MayHideRegistrations(file))
      return;
    registers[index] = 1;
    sources.KeepCodeOf(file);
  });

  // The second pass picks up included files that the first pass did not reach, such as files that
  // only include each other.
  const std::set<const SourceFile*> parts = PartsOfOthers(sources.all());
  std::set<const SourceFile*> covered;
  SourceFiles units;
  for (const bool is_part : {false, true}) {
    for (const SourceFile* file : sources.given()) {
      if (parts.contains(file) != is_part || (is_part && covered.contains(file))) continue;
      const SourceFiles reach = sources.FilesIncludedBy(*file);
      covered.insert(reach.begin(), reach.end());
      const auto registers_any = [&](const SourceFile* part) {
        return registers[part->number] != 0;
      };
      if (std::ranges::any_of(reach, registers_any)) units.push_back(file);
    }
  }
  return units;
}

bool MayHideRegistrations(const SourceFile& file) {
  return file.lexed.unclosed_line > 0 && file.lexed.text.find("REGISTER") != std::string::npos;
}

}  // namespace opcompat
