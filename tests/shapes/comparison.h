#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "shapes/random_calls.h"

// What the comparisons with a real TensorFlow share. They take a small seeded sample. To ask for
// more, as bench/shapes-by-op does, set OPCOMPAT_TEST_SEEDS. OPCOMPAT_TEST_OPS selects ops.
namespace opcompat {

int SeedCount();

// Whether all that `ours` says follows from `real`.
bool SaysNoMore(const kernels::MaybeShape& ours, const kernels::MaybeShape& real);

// Gives `compare` mutated calls of each op that has a shape record. Those that it accepts are
// mutated further.
void ForEachMutatedCall(const std::function<bool(const OpCall&, Dice&)>& compare);

// Drops the attrs that an older release lacks. Returns false if the release has no such op, or if
// that would change the call's meaning.
bool FitToRelease(const pb::OpList& release, OpNode& node);

// Counts outcomes, and keeps the shortest example of each for each op.
class Tally {
 public:
  void Add(const std::string& outcome, const std::string& op, const std::string& example = "");
  int Total(const std::string& outcome) { return totals_[outcome]; }
  // One line for each op.
  std::string List(const std::string& outcome);
  // With OPCOMPAT_TEST_SEEDS, prints the counts and the examples of `shown`.
  void Print(const std::vector<std::string>& shown);

 private:
  struct Group {
    int count = 0;
    std::string example{};
  };
  std::map<std::string, int> totals_;
  std::map<std::string, std::map<std::string, Group>> groups_;
};

}  // namespace opcompat
