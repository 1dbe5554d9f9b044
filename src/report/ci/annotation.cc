#include "report/ci/annotation.h"

#include <fmt/format.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "report/summary.h"

namespace opcompat {
namespace {

std::string IdentityOf(const Finding& finding) {
  std::string identity(finding.rule->id);
  const auto add = [&](const std::string& part) {
    identity += fmt::format(" {}:{}", part.size(), part);
  };
  add(finding.op);
  add(finding.subject);
  for (const std::string& value : std::set(finding.values.begin(), finding.values.end()))
    add(value);
  return identity;
}

// Findings that are alike are numbered in the analysis's own order, which a waiver does not change.
std::vector<std::string> FingerprintsOf(const Findings& findings) {
  const boost::uuids::name_generator_sha1 hash(boost::uuids::nil_uuid());
  std::map<std::string, int> occurrences;
  std::vector<std::string> fingerprints;
  fingerprints.reserve(findings.size());
  for (const Finding& finding : findings) {
    const std::string identity = IdentityOf(finding);
    std::string digits = to_string(hash(fmt::format("{} #{}", identity, ++occurrences[identity])));
    std::erase(digits, '-');
    fingerprints.push_back(std::move(digits));
  }
  return fingerprints;
}

std::vector<std::string> ExplanationLines(const Finding& finding, const std::string& origin) {
  std::vector<std::string> lines;
  if (!origin.empty()) lines.push_back("Found in: " + origin);
  for (const std::vector<Detail>& details : {finding.details, AdviceOn(finding)}) {
    for (const Detail& detail : details)
      lines.push_back(Capitalize(detail.label) + ": " + detail.value);
  }
  if (!finding.IsLive()) lines.push_back("Not counted, since it is " + WhyNotCounted(finding));
  for (std::string& line : lines) line = Printable(Clip(line));
  return lines;
}

}  // namespace

std::string Annotation::Text() const {
  return details.empty() ? headline : headline + "\n" + Join(details, "\n");
}

std::vector<Annotation> Annotate(const Findings& findings, Places& places) {
  std::vector<std::string> fingerprints = FingerprintsOf(findings);
  std::vector<Annotation> annotations;
  annotations.reserve(findings.size());
  for (const Finding* finding : MostSevereFirst(findings)) {
    Places::Place place = places.Of(finding->location);
    annotations.push_back({.finding = finding,
                           .place = std::move(place.location),
                           .headline = Printable(Clip(Headline(*finding))),
                           .details = ExplanationLines(*finding, place.origin),
                           .fingerprint = std::move(fingerprints[finding - findings.data()])});
  }
  return annotations;
}

}  // namespace opcompat
