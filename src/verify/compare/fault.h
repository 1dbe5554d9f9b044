#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kernels/judge/judge.h"
#include "registry/finding.h"
#include "verify/backend.h"
#include "verify/compare/comparison.h"

namespace opcompat {

// One call that went wrong.
struct Fault {
  enum class Kind {
    kWrongResult,
    kDtypesDisagree,
    kOptimizerChangesResult,
    kOptimizerBreaksGraph,
    kCrash,
    kHang,
    kOutputMismatch,
    kFalseClaim,
    kOldGraphDiffers,
    kSuccessorDiffers,
    kAcceptsInvalid,
    kDependsOnLength,
    kHasOnlyFloatPrecision,
    kRefusal,
    kChangedResult,  // no fault in itself
  };

  Kind kind = Kind::kWrongResult;
  OpCall call{};
  // What happened, as words that follow the op's name: "gives 0 (right: 7)".
  std::string what{};
  // The worst element of a wrong result. Every other fault is gross.
  WrongElement worst{.is_gross = true};
  // The baseline has it too.
  bool is_preexisting = false;
  // The attr or flag at fault, where that is not the dtype.
  std::string subject{};
  // The same as `what`, as labelled facts for a finding.
  std::vector<Detail> details{};
  // If the inputs were too large to keep, `call` lacks them and this describes them.
  std::string described_call{};
  // Looks for the same fault in another call. Without this, the call is compared with the judge.
  std::function<std::optional<Fault>(const OpCall&)> retry{};

  bool StoppedTheBackend() const { return kind == Kind::kCrash || kind == Kind::kHang; }
  // Whether it makes the better example of the two.
  bool IsWorseThan(const Fault& other) const;
};

struct OutcomeCheck {
  std::optional<Fault> fault{};
  Comparison comparison{};
};

// Compares what a backend made of `call` with what was expected. `origin` is a word or two that
// says where the expected values come from, and labels them in a report. It is no fault if there
// is no kernel, or if the result is unspecified.
OutcomeCheck CheckOutcome(const OpCall& call, const Outcome& outcome,
                          const judge::Expectation& expectation, std::string_view origin = "right");

// Compares the dtypes of the outputs with those that the OpDef declares.
std::optional<Fault> FindOutputMismatch(const OpCall& call,
                                        const std::vector<pb::DataType>& dtypes);

}  // namespace opcompat
