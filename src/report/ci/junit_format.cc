#include "report/ci/junit_format.h"

#include <fmt/format.h>

#include <map>

#include "base/limits.h"
#include "base/text.h"
#include "report/ci/annotation.h"
#include "report/escape.h"
#include "report/summary.h"

namespace opcompat {
namespace {

// GitLab reads a file of less than 30 MB, and gives up on one with very many elements.
constexpr std::size_t kMostJunitBytes = 25 * kMebibyte;
constexpr std::size_t kMostJunitCases = 10000;

std::string XmlLines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : Split(text, '\n')) lines.push_back(EscapeHtml(line));
  return Join(lines, "\n");
}

class JunitSuite {
 public:
  bool IsFull() const { return count_ >= kMostJunitCases || cases_.size() >= kMostJunitBytes; }
  std::size_t count() const { return count_; }
  bool has_failures() const { return failures_ > 0; }

  void AddFinding(const Annotation& annotation, bool fails) {
    const Finding& finding = *annotation.finding;
    const std::string text = fmt::format("{}: {}: {}", Printable(ToString(annotation.place)),
                                         SeverityName(finding.severity), annotation.Text());
    // Jenkins' schema, junit-10.xsd, allows no `file` and no `line` here.
    const std::string attributes = fmt::format(R"(classname="opcompat.{}" name="{}")",
                                               finding.rule->id, EscapeHtml(UniqueName(finding)));
    if (finding.IsLive()) {
      AddCase(attributes, fails ? Failure(annotation.headline, text) : Output(text));
    } else {
      ++skipped_;
      AddCase(attributes, fmt::format(R"(<skipped message="{}"/>{})",
                                      EscapeHtml(Clip(WhyNotCounted(finding))), Output(text)));
    }
  }

  // Adds a test case for the run as a whole. Without it a clean run would have no test, which some
  // servers refuse.
  void AddRun(const std::string& headline, const std::string& text, bool fails) {
    AddCase(R"(classname="opcompat" name="summary")",
            fails ? Failure(headline, text) : Output(text));
  }

  std::string Xml() const {
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} "
        "skipped=\"{1}\">\n{2}  </testsuite>\n</testsuites>\n",
        fmt::format(R"(name="opcompat" tests="{}" failures="{}" errors="0")", count_, failures_),
        skipped_, cases_);
  }

 private:
  // Of the cases that share a class and a name, GitLab keeps only the first.
  std::string UniqueName(const Finding& finding) {
    std::string name = finding.op.empty() ? std::string(finding.rule->id) : finding.op;
    if (!finding.subject.empty()) name += "." + finding.subject;
    name = Printable(Clip(name));
    const int occurrence = ++occurrences_[{finding.rule, name}];
    return occurrence == 1 ? name : fmt::format("{} ({})", name, occurrence);
  }

  std::string Failure(std::string_view message, std::string_view text) {
    ++failures_;
    return fmt::format(R"(<failure message="{}">{}</failure>)", EscapeHtml(message),
                       XmlLines(text));
  }

  static std::string Output(std::string_view text) {
    return fmt::format("<system-out>{}</system-out>", XmlLines(text));
  }

  void AddCase(std::string_view attributes, std::string_view content) {
    ++count_;
    cases_ += fmt::format("    <testcase {}>\n      {}\n    </testcase>\n", attributes, content);
  }

  std::string cases_;
  std::size_t count_ = 0, failures_ = 0, skipped_ = 0;
  std::map<std::pair<const Rule*, std::string>, int> occurrences_;
};

}  // namespace

std::string FormatJunit(const Report& report, const RunOutcome& outcome, Places& places) {
  JunitSuite suite;
  for (const Annotation& annotation : Annotate(report.findings, places)) {
    if (suite.IsFull()) break;
    const Finding& finding = *annotation.finding;
    suite.AddFinding(annotation,
                     finding.severity == Severity::kError || outcome.IsFailedBy(finding));
  }
  std::vector<std::string> lines{Printable(report.title)};
  for (const std::string& note : report.notes) lines.push_back(Printable(note));
  if (suite.count() < report.findings.size()) {
    lines.push_back(DescribeCut(report.findings.size() - suite.count()));
  }
  lines.push_back(FindingCounts(report.findings).Describe());
  suite.AddRun(report.title, Join(lines, "\n"), outcome.has_failed && !suite.has_failures());
  return suite.Xml();
}

}  // namespace opcompat
