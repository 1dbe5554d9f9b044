#include "report/ci/gitlab_format.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/ci/annotation.h"
#include "report/json_format.h"

namespace opcompat {
namespace {

std::string_view GitlabSeverity(Severity severity) {
  if (severity == Severity::kError) return "critical";
  return severity == Severity::kWarning ? "minor" : "info";
}

}  // namespace

std::string FormatGitlab(const Report& report, Places& places) {
  nlohmann::ordered_json issues = nlohmann::ordered_json::array();
  for (const Annotation& annotation : Annotate(report.findings, places)) {
    const Finding& finding = *annotation.finding;
    if (!finding.IsLive()) continue;
    std::vector<std::string> sentences = annotation.details;
    sentences.insert(sentences.begin(), annotation.headline);
    issues.push_back({
        {"description", Join(sentences, ". ")},
        {"check_name", finding.rule->id},
        {"fingerprint", annotation.fingerprint},
        {"severity", GitlabSeverity(finding.severity)},
        {"location",
         {{"path", annotation.place.path}, {"lines", {{"begin", annotation.place.line}}}}},
    });
  }
  return DumpJson(issues);
}

}  // namespace opcompat
