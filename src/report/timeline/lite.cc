#include "report/timeline/lite.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/json_format.h"
#include "report/text/wrap.h"

namespace opcompat {
namespace {

std::string ReleasesOfSpan(const LiteSpan& span) {
  const std::string& first = span.releases.front()->label;
  return Printable(span.releases.size() == 1 ? first
                                             : first + " to " + span.releases.back()->label);
}

std::string VersionsOfSpan(const LiteSpan& span) {
  const auto& [certain, possible] = span.versions;
  std::vector<std::string> parts;
  if (!certain.empty()) parts.push_back(DescribeLiteVersions(certain));
  if (!possible.empty()) parts.push_back("perhaps " + DescribeLiteVersions(possible));
  if (span.may_have_more) parts.emplace_back(parts.empty() ? "not known" : "perhaps more");
  const bool is_dated = std::ranges::all_of(span.releases, &Release::is_dated);
  return (parts.empty() ? "none" : Join(parts, ", and ")) + (is_dated ? " (dated)" : "");
}

}  // namespace

std::string LiteTimelineAsText(const LiteTimeline& timeline) {
  std::size_t width = 0;
  for (const LiteSpan& span : timeline.spans) width = std::max(width, ReleasesOfSpan(span).size());
  std::string text =
      fmt::format("{} is TFLite's builtin op {}. Each release's interpreter takes:\n\n",
                  Printable(timeline.op), timeline.code);
  for (const LiteSpan& span : timeline.spans) {
    text += fmt::format("  {:{}}  {}\n", ReleasesOfSpan(span), width, VersionsOfSpan(span));
  }
  if (!timeline.notes.empty()) text += "\n";
  for (const std::string& note : timeline.notes) text += Wrap(Printable(note), 0, 0) + "\n";
  return text;
}

std::string LiteTimelineAsJson(const LiteTimeline& timeline) {
  auto releases = nlohmann::ordered_json::array();
  for (const LiteSpan& span : timeline.spans) {
    for (const Release* release : span.releases) {
      releases.push_back({{"release", release->label},
                          {"dated", release->is_dated()},
                          {"versions", span.versions.certain},
                          {"possible_versions", span.versions.possible},
                          {"may_have_more", span.may_have_more}});
    }
  }
  return DumpJson({{"schema", 1},
                   {"op", timeline.op},
                   {"code", timeline.code},
                   {"releases", std::move(releases)},
                   {"notes", timeline.notes}});
}

}  // namespace opcompat
