#pragma once

#include "gate/gate_result.h"

// A project may keep stale histories beside its live one, as TensorFlow does. But a live history
// that was cut short must not take away the protection that the others gave.
namespace opcompat {

RuleList OutrankedHistoryRules();

struct OutrankedHistories {
  // A `history-outranked` finding for each stale history from which entries were taken.
  Findings findings{};
  // A sentence that names the stale histories that were not used, or "".
  std::string note{};

  void AddTo(GateResult& result) const;
};

// For each of the state's ops that its history lacks, adds the entries that a stale history has for
// that op.
OutrankedHistories BorrowOutrankedEntries(const Sources& sources, const FileTree& tree,
                                          ProjectState& state);

}  // namespace opcompat
