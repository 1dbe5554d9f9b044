#include "commands/diff.h"

#include <utility>

#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/python_only_ops.h"
#include "compat/compare_registries.h"
#include "compat/unknown_field_rules.h"
#include "compat/unread_op_rules.h"
#include "source/internal_ops.h"

namespace opcompat {

CommandResult RunDiff(Workspace& workspace, const DiffRequest& request) {
  ReadingFindings& reading = workspace.CollectReadingFindings();
  const Registry before = workspace.sources().LoadRegistry(request.before);
  reading.MarkAsOld();
  const SourceList after_sources = SplitSources(request.after);
  const Registry after = workspace.sources().LoadRegistry(after_sources);
  Report report{.title = fmt::format("Compared {} ({}) with {} ({}).", before.label(),
                                     Count(before.ops().size(), "op"), after.label(),
                                     Count(after.ops().size(), "op")),
                .findings = DiffRegistries(before, after)};
  Append(report.findings, DiffUnreadOps(before, after));
  Append(report.findings, reading.all());
  ExcusePythonOnlyOps(after_sources, workspace.sources(), report);
  ExcuseInternalOps(before, after, report.findings, report.notes);
  // An unknown field is not a change in itself, so `diff` reports it as a note and not a finding.
  for (const Finding& unknown : FindUnknownFieldsIn(after)) {
    report.notes.push_back(fmt::format("{}: warning: {}: {}.", ToString(unknown.location),
                                       unknown.op, unknown.message));
  }
  return ApplyConfig(workspace, std::move(report));
}

}  // namespace opcompat
