#include "report/json_format.h"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/summary.h"

namespace opcompat {
namespace {

// The JSON library escapes only the characters below U+0020. This escapes the others that are
// unsafe on a terminal, such as U+202E. They can only occur inside strings, so no value changes.
std::string EscapeUnprintableInJson(std::string_view json) {
  std::string escaped;
  escaped.reserve(json.size());
  for (const char* at = json.begin(); at != json.end();) {
    const char* begin = at;
    const auto point = boost::locale::utf::utf_traits<char>::decode(at, json.end());
    const std::string_view character(begin, at);
    if (point < 0x7f || Printable(character) == character) {
      escaped += character;
    } else {
      escaped += fmt::format("\\u{:04x}", point);
    }
  }
  return escaped;
}

}  // namespace

nlohmann::ordered_json ToJson(const Finding& finding) {
  nlohmann::ordered_json json{
      {"rule", finding.rule->id},
      {"severity", SeverityName(finding.severity)},
      {"op", finding.op},
      {"subject", finding.subject},
      {"message", finding.message},
      {"backward", finding.backward},
      {"forward", finding.forward},
      {"waived", finding.waived},
      {"preexisting", finding.preexisting},
      {"location", {{"path", finding.location.path}, {"line", finding.location.line}}},
      {"fix", finding.Fix()},
  };
  json["details"] = nlohmann::ordered_json::array();
  for (const Detail& detail : finding.details) {
    json["details"].push_back({{"label", detail.label}, {"value", detail.value}});
  }
  if (!finding.values.empty()) json["values"] = finding.values;
  if (finding.waived) json["waiver_reason"] = finding.waiver_reason;
  return json;
}

std::string DumpJson(const nlohmann::ordered_json& json) {
  return EscapeUnprintableInJson(
             json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace)) +
         "\n";
}

std::string FormatJson(const Report& report) {
  nlohmann::ordered_json findings = nlohmann::ordered_json::array();
  for (const Finding* finding : MostSevereFirst(report.findings))
    findings.push_back(ToJson(*finding));
  const FindingCounts counts(report.findings);
  nlohmann::ordered_json json{
      {"schema", 1},
      {"title", report.title},
      {"summary",
       {{"errors", counts.errors}, {"warnings", counts.warnings}, {"infos", counts.infos}}},
      {"notes", report.notes},
  };
  for (const auto& section : report.sections) section->AddToJson(json);
  json["findings"] = std::move(findings);
  return DumpJson(json);
}

}  // namespace opcompat
