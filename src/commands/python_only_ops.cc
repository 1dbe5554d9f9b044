#include "commands/python_only_ops.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "compat/rules.h"
#include "runtime/runtime.h"

namespace opcompat {

void ExcusePythonOnlyOps(const SourceList& after, Sources& sources, Report& report) {
  const auto build = std::ranges::find_if(after, [&](const std::string& spelling) {
    const NamedRelease* named = sources.FindRelease(spelling);
    return named != nullptr ? !named->HasPythonPackage() : IsLibraryPath(spelling);
  });
  if (build == after.end()) return;
  const auto& python_only_ops = sources.releases().NewestMeasured().python_only_ops;
  std::vector<std::string> excused;
  std::erase_if(report.findings, [&](const Finding& finding) {
    if (finding.rule != &kOpRemoved || !python_only_ops.contains(finding.op)) return false;
    excused.push_back(finding.op);
    return true;
  });
  if (excused.empty()) return;
  report.notes.push_back(fmt::format("{} lacks {}, which only the Python package loads.", *build,
                                     JoinWithAnd(excused)));
}

}  // namespace opcompat
