#include "report/ci/github_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "report/ci/annotation.h"
#include "report/summary.h"

namespace opcompat {
namespace {

// A step may have this many annotations of each level. The runner silently drops the rest.
constexpr std::size_t kMostAnnotationsOfLevel = 10;
// The runner keeps 4,096 characters of a message.
constexpr std::size_t kMostAnnotationBytes = 4000;

std::string EscapeCommandData(std::string text) {
  boost::replace_all(text, "%", "%25");
  boost::replace_all(text, "\r", "%0D");
  boost::replace_all(text, "\n", "%0A");
  // GitHub has no encoding for the other control characters.
  return Printable(text);
}

std::string EscapeCommandProperty(const std::string& text) {
  return boost::replace_all_copy(boost::replace_all_copy(EscapeCommandData(text), ":", "%3A"), ",",
                                 "%2C");
}

std::string AnnotationCommand(Severity severity, const Location& place, const std::string& title,
                              const std::string& message) {
  return fmt::format("::{} file={},line={},title={}::{}\n",
                     severity == Severity::kInfo ? "notice" : SeverityName(severity),
                     EscapeCommandProperty(place.path), place.line, EscapeCommandProperty(title),
                     EscapeCommandData(Abbreviate(message, kMostAnnotationBytes)));
}

// If there are too many annotations, the last one summarizes those that do not fit.
std::string AnnotateLevel(Severity severity, const std::vector<const Annotation*>& annotations) {
  const std::size_t shown = annotations.size() <= kMostAnnotationsOfLevel
                                ? annotations.size()
                                : kMostAnnotationsOfLevel - 1;
  std::string commands;
  std::vector<std::string> rest;
  for (std::size_t index = 0; index < annotations.size(); ++index) {
    const Annotation& annotation = *annotations[index];
    const std::string rule(annotation.finding->rule->id);
    if (index < shown) {
      commands += AnnotationCommand(severity, annotation.place, rule, annotation.Text());
    } else {
      rest.push_back(fmt::format("{} [{}]", annotation.headline, rule));
    }
  }
  if (rest.empty()) return commands;
  const std::string count = fmt::format("{} more {}s", rest.size(), SeverityName(severity));
  return commands +
         AnnotationCommand(severity, annotations[shown]->place, count,
                           fmt::format("{} than GitHub shows; --format text lists all.\n{}", count,
                                       Join(rest, "\n")));
}

// The runner treats a line as a command if it starts with "::" or contains "##[" anywhere.
std::string PlainLogLine(std::string_view text) {
  return "opcompat: " + boost::replace_all_copy(Printable(text), "##[", "## [") + "\n";
}

}  // namespace

std::string FormatGithub(const Report& report, Places& places) {
  const std::vector<Annotation> annotations = Annotate(report.findings, places);
  std::string log = report.title.empty() ? "" : PlainLogLine(report.title);
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kInfo}) {
    std::vector<const Annotation*> of_level;
    for (const Annotation& annotation : annotations) {
      const Finding& finding = *annotation.finding;
      if (finding.IsLive() && finding.severity == severity) of_level.push_back(&annotation);
    }
    log += AnnotateLevel(severity, of_level);
  }
  for (const std::string& note : report.notes) log += PlainLogLine(note);
  return log + PlainLogLine(FindingCounts(report.findings).Describe());
}

}  // namespace opcompat
