#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "registry/finding.h"

namespace opcompat {

class ConfigTable;

// A decision to live with some findings.
struct Waiver {
  // Names or globs. An empty list stands for any.
  std::vector<std::string> rules{}, ops{}, subjects{};
  std::string reason{};
  // The last day on which it holds.
  std::optional<std::chrono::year_month_day> expires{};
  Location location{};

  bool CoversRule(const Rule& rule) const;
  // Whatever the date.
  bool Covers(const Finding& finding) const;
  // "attr-removed on Foo (axis)".
  std::string Describe() const;
};

// From one [[waiver]].
Waiver ReadWaiver(const ConfigTable& table);

}  // namespace opcompat
