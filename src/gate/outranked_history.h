#pragma once

#include "gate/gate_result.h"

// A project may keep stale histories beside its live one, as TensorFlow does. But a live history
// that was cut short must not take away the protection that the others gave.
namespace opcompat {

RuleList OutrankedHistoryRules();

struct OutrankedHistories {
  // A `history-outranked` for each history that lent entries.
  Findings findings{};
  // A sentence that names those that lent none, or "".
  std::string note{};

  void AddTo(GateResult& result) const;
};

// Gives each op that the state's history lacks the entries that an outranked history has for it.
OutrankedHistories BorrowOutrankedEntries(const Sources& sources, const FileTree& tree,
                                          ProjectState& state);

}  // namespace opcompat
