#include "verify/modes/mode_findings.h"

#include <fmt/format.h>

#include <map>
#include <string>
#include <tuple>

#include "base/text.h"

namespace opcompat {
namespace {

auto IdentityOfFinding(const Finding& finding) {
  std::vector<std::string> words{finding.op, finding.subject, finding.message};
  for (const Detail& detail : finding.details) words.push_back(detail.value);
  return std::tuple(finding.rule, finding.severity, finding.preexisting, words);
}

void NameModes(Finding& finding, const std::vector<std::string>& modes, bool changes_message) {
  // A finding with no details comes from the signature and the list of kernels, and not from a run.
  if (finding.details.empty()) return;
  // The replay command is the last detail.
  for (const std::string& mode : modes) finding.details.back().value += " --mode " + mode;
  finding.details.insert(finding.details.end() - 1, {"mode", Join(modes, ", ")});
  if (!changes_message) return;
  const std::string suffix =
      fmt::format(" (mode{} {})", modes.size() > 1 ? "s" : "", JoinWithAnd(modes));
  finding.message += suffix;
  if (!finding.cause.empty()) finding.cause += suffix;
}

}  // namespace

Findings JoinFindingsOfModes(std::vector<std::pair<Mode, Findings>> runs) {
  Findings joined;
  std::vector<std::vector<std::string>> modes;
  std::map<decltype(IdentityOfFinding({})), std::size_t> positions;
  for (auto& [mode, findings] : runs) {
    for (Finding& finding : findings) {
      const auto [slot, is_new] = positions.try_emplace(IdentityOfFinding(finding), joined.size());
      if (is_new) {
        joined.push_back(std::move(finding));
        modes.emplace_back();
      }
      modes[slot->second].emplace_back(ModeName(mode));
    }
  }
  const bool is_only_plain = runs.size() == 1 && runs.front().first == Mode::kPlain;
  for (std::size_t n = 0; n < joined.size(); ++n) NameModes(joined[n], modes[n], !is_only_plain);
  return joined;
}

}  // namespace opcompat
