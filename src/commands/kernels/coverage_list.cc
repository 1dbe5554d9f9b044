#include "commands/kernels/coverage_list.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/name_list.h"
#include "base/text.h"
#include "convert/convert.h"
#include "coverage/list_check.h"
#include "model/list_support.h"
#include "report/sections/coverage_section.h"

namespace opcompat {
namespace {

Findings FaultsOfList(Workspace& workspace, const NameList& list, const Registry& registry,
                      const OpFilter& filter) {
  NameTable names = workspace.config().names;
  names.merge(BundledNameTable());
  return CheckNameList(list, registry, names, filter);
}

std::string AnswerForList(const Model& model, const SupportedOps& supported,
                          const ListVerdict& verdict) {
  const std::string ops = fmt::format("the {} that a converter sees in {}",
                                      Count(verdict.needed.size(), "op"), model.label);
  if (!verdict.lacking.empty()) {
    return fmt::format("Of {}, {} lacks {}.", ops, supported.Describe(), verdict.lacking.size());
  }
  std::string answer = fmt::format("Of {}, {} lacks none.", ops, supported.Describe());
  if (!supported.AllowsAnyVersion()) return answer;
  const std::optional<ListVersion> lowest = supported.LowestVersionFor(verdict.needed);
  if (!lowest) return answer + " But no one version is known to have them all.";
  return fmt::format("{} The lowest version that has them all is {}.", answer,
                     ListVersionText(*lowest));
}

// Columns are recognized by guesswork, so the user must be able to see the result.
void NoteColumnsRead(const NameList& list, Report& report) {
  std::set<std::string> headers;
  for (const NameList::Section& section : list.sections) {
    for (const std::string& header : section.columns) headers.insert(fmt::format("'{}'", header));
  }
  if (headers.empty()) return;
  report.notes.push_back(fmt::format("Support was read from the column{} {}.",
                                     headers.size() == 1 ? "" : "s",
                                     JoinFirstFew({headers.begin(), headers.end()}, 6)));
}

// Changes the fix of each lacking op that `convert` could replace, and returns a sentence that
// counts them, or "".
std::string AdviseConvertingToList(Workspace& workspace, const Model& model,
                                   const ListRequest& list, const SupportedOps& supported,
                                   ListVerdict& verdict) {
  if (verdict.lacking.empty()) return "";
  Targets loader(workspace.sources());
  ModelJudge judge(model, nullptr, loader);
  const ConversionLog log = ForeseeConversion(judge, {.listed = &supported.ops()}, loader);
  std::string command = "opcompat convert --to-list " + ShellQuote(list.path);
  if (!list.version.empty()) command += " --list-version " + ShellQuote(list.version);
  if (!list.column.empty()) command += " --list-column " + ShellQuote(list.column);
  std::size_t count = 0;
  for (Finding& finding : verdict.findings) {
    if (!verdict.lacking.contains(finding.op) || !Removes(log, finding.op)) continue;
    finding.fix =
        fmt::format("Run '{}' on the model, which replaces it with ops of the list.", command);
    ++count;
  }
  if (count == 0) return "";
  return fmt::format(" 'opcompat convert' can replace {}.", count < verdict.lacking.size()
                                                                ? fmt::format("{} of them", count)
                                                            : count == 1 ? "it"
                                                                         : "them all");
}

}  // namespace

std::string CompareOpsWithList(Workspace& workspace, const CoverageRequest& request,
                               const Registry& registry, Report& report) {
  const NameList list = LoadSupportedOps(workspace, request.list).list();
  Append(report.findings, FaultsOfList(workspace, list, registry, request.filter));
  report.sections.push_back(MakeNameListSection(list));
  return fmt::format("{} ({} in {})", list.path, Count(list.size(), "entry", "entries"),
                     Count(list.sections.size(), "section"));
}

void CompareModelsWithList(Workspace& workspace, const CoverageRequest& request,
                           const Registry& registry, Report& report) {
  const SupportedOps supported = LoadSupportedOps(workspace, request.list);
  std::vector<std::string> answers;
  for (const std::string& path : request.models) {
    const Model model = ReadModel(ReadModelFile(path));
    ListVerdict verdict = CheckModelAgainstList(model, supported, request.filter);
    answers.push_back(AnswerForList(model, supported, verdict) +
                      AdviseConvertingToList(workspace, model, request.list, supported, verdict));
    Append(report.findings, std::move(verdict.findings));
    if (std::ranges::any_of(model.graphs, [](const Graph& g) { return g.signatures.empty(); })) {
      report.notes.push_back(fmt::format(
          "{} has no signature, so all of it was judged but what initializes, saves and restores.",
          model.label));
    }
  }
  report.title = Join(answers, " ");
  report.notes.emplace_back(kOnlyNamesWereCompared);
  NoteColumnsRead(supported.list(), report);
  const auto faults = std::ranges::count_if(
      FaultsOfList(workspace, supported.list(), registry, {}),
      [](const Finding& finding) { return finding.severity > Severity::kInfo; });
  if (faults > 0) {
    report.notes.push_back(fmt::format("The list itself has {}; run without --model to see {}.",
                                       Count(faults, "fault"), faults == 1 ? "it" : "them"));
  }
  report.sections.push_back(MakeNameListSection(supported.list()));
}

}  // namespace opcompat
