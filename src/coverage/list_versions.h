#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The numbers of a version such as "13" or "2.4", without trailing zeros.
using ListVersion = std::vector<int>;

std::optional<ListVersion> ParseListVersion(std::string_view text);
std::string ListVersionText(const ListVersion& version);

// The versions that one cell of a converter's table names.
class VersionSet {
 public:
  // Reads "18", "1, 6", "7 ~ 18", "7-18", "7+" or ">= 7", which "(except 9)" may follow. Returns
  // nullopt for anything else.
  static std::optional<VersionSet> Parse(std::string_view cell);

  bool Has(const ListVersion& version) const;
  // The versions at which the set starts, or starts again after an exception.
  std::vector<ListVersion> Starts() const;

 private:
  struct Range {
    ListVersion first{};
    // Absent if there is no upper end.
    std::optional<ListVersion> last{};
  };

  static std::optional<std::vector<Range>> ParseRanges(std::string_view text);

  std::vector<Range> included_, excepted_;
};

}  // namespace opcompat
