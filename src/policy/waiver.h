#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "registry/finding.h"

namespace opcompat {

class ConfigTable;

// A config entry that accepts matching findings, so that they do not affect the exit code.
struct Waiver {
  // Names or globs. An empty list matches everything.
  std::vector<std::string> rules{}, ops{}, subjects{};
  std::string reason{};
  // The last day on which the waiver applies.
  std::optional<std::chrono::year_month_day> expires{};
  Location location{};

  bool CoversRule(const Rule& rule) const;
  // Returns true if the finding matches the waiver. The expiry date is not considered.
  bool Covers(const Finding& finding) const;
  // "attr-removed on Foo (axis)".
  std::string Describe() const;
};

// Reads and validates one [[waiver]] table.
Waiver ReadWaiver(const ConfigTable& table);

}  // namespace opcompat
