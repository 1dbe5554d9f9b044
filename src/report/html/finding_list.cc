#include "report/html/finding_list.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/escape.h"
#include "report/grouping.h"
#include "report/summary.h"

namespace opcompat {
namespace {

std::string SeverityBadge(const Finding& finding) {
  return fmt::format("<span class=\"badge {}\">{}</span>", ToneClass(ToneOf(finding)),
                     SeverityName(finding.severity));
}

// Returns the HTML attribute that the dtype filter matches, or "" if the finding names no dtype.
std::string DtypesAttribute(const Finding& finding) {
  std::vector<std::string> dtypes;
  for (const std::string& value : finding.values) {
    if (value.starts_with("DT_")) dtypes.push_back(DtypeLabel(value));
  }
  return dtypes.empty() ? "" : fmt::format(" data-dtypes=\"{}\"", EscapeHtml(Join(dtypes, ",")));
}

class HtmlFindingWriter {
 public:
  HtmlFindingWriter(const Findings& findings, bool is_verbose)
      : shared_path_(SharedPathOf(findings)), is_verbose_(is_verbose) {}

  std::string SharedPathLine() const {
    if (shared_path_.empty()) return "";
    return fmt::format("<p class=\"faint\">All findings are in <code>{}</code>.</p>\n",
                       EscapeHtml(shared_path_));
  }

  std::string List(std::string_view heading, const FindingRefs& findings, bool is_open) const {
    if (findings.empty()) return "";
    std::string html =
        fmt::format("<details class=\"list\"{}><summary><h2>{} ({})</h2></summary>\n",
                    is_open ? " open" : "", heading, findings.size());
    for (const FindingRefs& group : GroupRepeats(findings, is_verbose_)) {
      html += group.size() == 1 ? Item(*group.front()) : Repeats(group);
    }
    return html + "</details>\n";
  }

 private:
  std::string Repeats(const FindingRefs& group) const {
    std::string html = fmt::format(
        "<details class=\"repeats\"><summary>{} <b>{}:</b> {} <code>{}</code></summary>\n",
        SeverityBadge(*group.front()), CountMembers(group), EscapeHtml(GroupMessage(group)),
        group.front()->rule->id);
    for (const Finding* finding : group) html += Item(*finding);
    return html + "</details>\n";
  }

  std::string Item(const Finding& finding) const {
    std::string facts;
    for (const Detail& detail : finding.details) facts += Fact(detail.label, Value(detail.value));
    for (const Detail& advice : AdviceOn(finding))
      facts += Fact(advice.label, EscapeHtml(advice.value));
    if (!finding.IsLive()) facts += Fact("not counted", EscapeHtml(WhyNotCounted(finding)));
    const std::string op = EscapeHtml(finding.op);
    return fmt::format(
        "<div class=\"finding\" data-op=\"{0}\" data-rule=\"{1}\"{2}><div>{3}</div> "
        "<div>{4}{5}{6}</div> <div><code title=\"{7}\">{1}</code> "
        "<div class=\"faint\"><code>{8}</code></div></div></div>\n",
        op, finding.rule->id, DtypesAttribute(finding), SeverityBadge(finding),
        op.empty() ? "" : "<code class=\"op\">" + op + "</code> ", EscapeHtml(finding.message),
        facts.empty() ? "" : " <dl>" + facts + "</dl>", EscapeHtml(finding.rule->why),
        EscapeHtml(Where(finding.location)));
  }

  static std::string Fact(std::string_view label, std::string_view html) {
    return fmt::format("<dt>{}</dt> <dd>{}</dd> ", EscapeHtml(label), html);
  }

  // A long value shows only its start until it is clicked.
  std::string Value(std::string_view value) const {
    constexpr std::size_t kMostBytesShown = 200;
    std::string whole = fmt::format("<code>{}</code>", EscapeHtml(value));
    if (is_verbose_ || value.size() <= kMostBytesShown) return whole;
    return fmt::format("<details><summary><span><code>{}</code></span></summary>{}</details>",
                       EscapeHtml(Abbreviate(value, kMostBytesShown / 2)), whole);
  }

  std::string Where(const Location& location) const {
    if (shared_path_.empty()) return ToString(location);
    return location.line > 0 ? fmt::format("line {}", location.line) : "";
  }

  std::string shared_path_;
  bool is_verbose_;
};

}  // namespace

Tone ToneOf(const Finding& finding) {
  if (!finding.IsLive()) return Tone::kMuted;
  if (finding.severity == Severity::kError) return Tone::kBad;
  return finding.severity == Severity::kWarning ? Tone::kWarn : Tone::kNote;
}

std::string FindingsAsHtml(const Findings& findings, bool is_verbose) {
  constexpr std::size_t kMostInfosUnfolded = 50;
  const FindingsByStatus lists(findings);
  const HtmlFindingWriter writer(findings, is_verbose);
  return writer.SharedPathLine() + writer.List("Errors", lists.errors, true) +
         writer.List("Warnings", lists.warnings, true) +
         writer.List("Infos", lists.infos, is_verbose || lists.infos.size() <= kMostInfosUnfolded) +
         writer.List("Waived", lists.waived, is_verbose) +
         writer.List("Pre-existing", lists.preexisting, is_verbose);
}

}  // namespace opcompat
