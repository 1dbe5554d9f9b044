#include "coverage/list_versions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"

namespace opcompat {

std::optional<ListVersion> ParseListVersion(std::string_view text) {
  text = Trim(text);
  if (text.starts_with('v')) text.remove_prefix(1);
  ListVersion version;
  for (const std::string_view part : Split(text, '.')) {
    const std::optional<std::uint16_t> number = ParseInteger<std::uint16_t>(part);
    if (!number) return std::nullopt;
    version.push_back(*number);
  }
  while (version.size() > 1 && version.back() == 0) version.pop_back();
  if (version.empty()) return std::nullopt;
  return version;
}

std::string ListVersionText(const ListVersion& version) {
  return fmt::format("{}", fmt::join(version, "."));
}

std::optional<std::vector<VersionSet::Range>> VersionSet::ParseRanges(std::string_view text) {
  std::vector<Range> ranges;
  for (const std::string_view untrimmed : Split(text, ',')) {
    std::string_view first = Trim(untrimmed);
    std::string_view last = first;
    for (const std::string_view dash : {"~", "-", "\u2013", "..", " to ", "+"}) {
      const std::size_t at = first.find(dash);
      if (at == std::string::npos) continue;
      last = Trim(first.substr(at + dash.size()));
      first = first.substr(0, at);
      break;
    }
    for (const std::string_view from : {">=", "\u2265", "since "}) {
      if (!first.starts_with(from)) continue;
      if (last == first) last = {};
      first.remove_prefix(from.size());
    }
    const std::optional<ListVersion> lowest = ParseListVersion(first);
    const std::optional<ListVersion> highest = ParseListVersion(last);
    if (!lowest || (!highest && !last.empty())) return std::nullopt;
    ranges.push_back({*lowest, highest});
  }
  if (ranges.empty()) return std::nullopt;
  return ranges;
}

std::optional<VersionSet> VersionSet::Parse(std::string_view cell) {
  constexpr std::string_view kExcept = "except";
  std::string text = Lowercase(cell);
  std::erase_if(text, [](char c) { return c == '(' || c == ')'; });
  const std::size_t except = text.find(kExcept);
  auto included = ParseRanges(Trim(std::string_view(text).substr(0, except)));
  auto excepted = except == std::string::npos ? std::optional(std::vector<Range>())
                                              : ParseRanges(text.substr(except + kExcept.size()));
  if (!included || !excepted) return std::nullopt;
  VersionSet set;
  set.included_ = std::move(*included);
  set.excepted_ = std::move(*excepted);
  return set;
}

bool VersionSet::Has(const ListVersion& version) const {
  const auto holds = [&](const Range& range) {
    return range.first <= version && (!range.last || version <= *range.last);
  };
  return std::ranges::any_of(included_, holds) && std::ranges::none_of(excepted_, holds);
}

std::vector<ListVersion> VersionSet::Starts() const {
  std::vector<ListVersion> starts;
  for (const Range& range : included_) starts.push_back(range.first);
  for (const Range& range : excepted_) {
    if (range.last) ++starts.emplace_back(*range.last).back();
  }
  return starts;
}

}  // namespace opcompat
