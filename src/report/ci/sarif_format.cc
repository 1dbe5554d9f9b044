#include "report/ci/sarif_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "report/ci/annotation.h"
#include "report/ci/line_hashes.h"
#include "report/json_format.h"
#include "report/summary.h"

namespace opcompat {
namespace {

using SarifObject = nlohmann::ordered_json;

// Code scanning shows this many results of a run, and refuses a run with five times as many.
constexpr std::size_t kMostSarifResults = 5000;

std::string_view SarifLevel(Severity severity) {
  return severity == Severity::kInfo ? "note" : SeverityName(severity);
}

// In a message, "{0}" is a placeholder and "[text](target)" is a link (sections 3.11.5 and 3.11.6).
SarifObject SarifMessage(std::string text) {
  boost::replace_all(text, "{", "{{");
  boost::replace_all(text, "}", "}}");
  if (text.find("](") != std::string::npos) {
    boost::replace_all(text, "\\", "\\\\");
    boost::replace_all(text, "[", "\\[");
    boost::replace_all(text, "]", "\\]");
  }
  return {{"text", text}};
}

std::string UriOfPath(std::string_view path) {
  constexpr std::string_view kUnreserved = "-._~/";
  std::string uri;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = std::isalnum(byte) != 0 || kUnreserved.find(letter) != std::string::npos;
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

SarifObject SarifRule(const Rule& rule) {
  return {{"id", rule.id},
          {"shortDescription", {{"text", rule.id}}},
          {"fullDescription", SarifMessage(std::string(rule.why))},
          {"help",
           SarifMessage(fmt::format("{}\nExample: {}\nFix: {}", rule.why, rule.example, rule.fix))},
          {"defaultConfiguration", {{"level", SarifLevel(rule.severity)}}}};
}

SarifObject SarifLocation(const Location& place) {
  const SarifObject file{{"uri", UriOfPath(place.path)}, {"uriBaseId", "%SRCROOT%"}};
  return {
      {"physicalLocation", {{"artifactLocation", file}, {"region", {{"startLine", place.line}}}}}};
}

// Code scanning reads only `primaryLocationLineHash`. upload-sarif computes that too, and warns of
// each result that has another value.
class SarifFingerprints {
 public:
  explicit SarifFingerprints(const Places& places) : places_(places) {}

  SarifObject Of(const Annotation& annotation) {
    SarifObject fingerprints{{"opcompatFinding/v1", annotation.fingerprint}};
    const std::filesystem::path file = places_.PathOnDisk(annotation.place);
    std::error_code unreadable;
    const std::uintmax_t size = std::filesystem::file_size(file, unreadable);
    if (unreadable) {
      fingerprints[kLineHashKey] = annotation.fingerprint;
    } else if (size <= kLargestHashedFile) {
      const auto [hashes, is_new] = hashes_.try_emplace(file);
      if (is_new) hashes->second = LineHashesOf(ReadFileUntracked(file));
      if (annotation.place.line <= std::ssize(hashes->second))
        fingerprints[kLineHashKey] = hashes->second[annotation.place.line - 1];
    }
    return fingerprints;
  }

 private:
  static constexpr const char* kLineHashKey = "primaryLocationLineHash";
  // A larger file is a model, and is not worth reading again.
  static constexpr std::size_t kLargestHashedFile = 16 * kMebibyte;

  const Places& places_;
  std::map<std::string, std::vector<std::string>> hashes_;
};

SarifObject SarifResult(const Annotation& annotation, std::ptrdiff_t rule_index, bool has_baseline,
                        SarifFingerprints& fingerprints) {
  const Finding& finding = *annotation.finding;
  SarifObject result{
      {"ruleId", finding.rule->id},
      {"ruleIndex", rule_index},
      // Code scanning ignores suppressions and baselineState. So a waived or pre-existing finding
      // gets the level "note", which never fails a check.
      {"level", SarifLevel(finding.IsLive() ? finding.severity : Severity::kInfo)},
      {"message", SarifMessage(annotation.Text())},
      {"locations", SarifObject::array({SarifLocation(annotation.place)})},
      {"partialFingerprints", fingerprints.Of(annotation)},
      {"suppressions", SarifObject::array()},
      {"properties",
       {{"severity", SeverityName(finding.severity)},
        {"op", finding.op},
        {"subject", finding.subject},
        {"backward", finding.backward},
        {"forward", finding.forward}}},
  };
  if (finding.waived) {
    result["suppressions"].push_back(
        {{"kind", "external"}, {"justification", finding.waiver_reason}});
  }
  if (has_baseline) result["baselineState"] = finding.preexisting ? "unchanged" : "new";
  return result;
}

SarifObject SarifInvocation(const Report& report, const RunOutcome& outcome) {
  SarifObject notifications = SarifObject::array();
  const auto notify = [&](std::string_view level, std::string_view text) {
    notifications.push_back({{"level", level}, {"message", SarifMessage(Printable(text))}});
  };
  if (!report.title.empty()) notify("note", report.title);
  for (const std::string& note : report.notes) notify("note", note);
  if (report.findings.size() > kMostSarifResults) {
    notify("warning", DescribeCut(report.findings.size() - kMostSarifResults));
  }
  return {{"executionSuccessful", outcome.has_verdict},
          {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string FormatSarif(const Report& report, const RunOutcome& outcome, Places& places) {
  std::vector<Annotation> annotations = Annotate(report.findings, places);
  annotations.resize(std::min(annotations.size(), kMostSarifResults));
  const bool has_baseline = std::ranges::any_of(report.findings, &Finding::preexisting);
  std::vector<const Rule*> rules;
  SarifFingerprints fingerprints(places);
  SarifObject results = SarifObject::array();
  for (const Annotation& annotation : annotations) {
    const auto index = std::ranges::find(rules, annotation.finding->rule) - rules.begin();
    if (index == std::ssize(rules)) rules.push_back(annotation.finding->rule);
    results.push_back(SarifResult(annotation, index, has_baseline, fingerprints));
  }
  SarifObject driver{
      {"name", "opcompat"}, {"semanticVersion", OPCOMPAT_VERSION}, {"rules", SarifObject::array()}};
  for (const Rule* rule : rules) driver["rules"].push_back(SarifRule(*rule));
  const SarifObject run{{"tool", {{"driver", driver}}},
                        {"invocations", SarifObject::array({SarifInvocation(report, outcome)})},
                        {"results", std::move(results)}};
  return DumpJson({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", SarifObject::array({run})}});
}

}  // namespace opcompat
