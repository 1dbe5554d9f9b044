#include "report/ci/line_hashes.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <cstdint>
#include <unordered_map>

namespace opcompat {
namespace {

// The hash of a line is a polynomial in this many UTF-16 units, counted from its start.
constexpr std::size_t kHashedUnits = 100;
constexpr std::uint64_t kHashBase = 37;
constexpr char16_t kEndOfFile = 0xffff;

// Drops spaces and tabs, and makes each line end an LF.
std::u16string SignificantUnits(const std::u16string& text) {
  std::u16string units;
  char16_t previous = 0;
  for (const char16_t unit : text) {
    if (unit != u' ' && unit != u'\t' && (unit != u'\n' || previous != u'\r'))
      units += unit == u'\r' ? u'\n' : unit;
    previous = unit;
  }
  return units + kEndOfFile;
}

}  // namespace

std::vector<std::string> LineHashesOf(std::string_view bytes) try {
  namespace conv = boost::locale::conv;
  const std::u16string units =
      SignificantUnits(conv::utf_to_utf<char16_t>(bytes.begin(), bytes.end(), conv::stop));
  std::vector<std::string> hashes;
  std::unordered_map<std::uint64_t, int> occurrences;
  for (std::size_t start = 0; start < units.size(); ++start) {
    if (start > 0 && units[start - 1] != u'\n') continue;
    std::uint64_t hash = 0;
    for (std::size_t at = start; at < start + kHashedUnits; ++at)
      hash = hash * kHashBase + (at < units.size() ? units[at] : 0U);
    hashes.push_back(fmt::format("{:x}:{}", hash, ++occurrences[hash]));
  }
  return hashes;
} catch (const boost::locale::conv::conversion_error&) {
  return {};
}

}  // namespace opcompat
