#pragma once

#include <optional>
#include <string>

#include "verify/backend.h"
#include "verify/compare/comparison.h"
#include "verify/judge/judge.h"

namespace opcompat {

// One call that went wrong.
struct Fault {
  enum class Kind {
    kWrongResult,
    kCrash,
    kHang,
    kOutputMismatch,
    kFalseClaim,
    kOldGraphDiffers,
    kSuccessorDiffers,
    kAcceptsInvalid,
    kRefusal,
    kChangedResult,  // no fault in itself
  };

  Kind kind = Kind::kWrongResult;
  OpCall call{};
  // Reads on from the inputs: "gives 0 where 7 is right".
  std::string what{};
  // The worst element of a wrong result. Every other fault is gross.
  WrongElement worst{.is_gross = true};
  // The baseline has it too.
  bool is_preexisting = false;
  // The attr or flag at fault, where that is not the dtype.
  std::string subject{};

  // Whether it makes the better example of the two.
  bool IsWorseThan(const Fault& other) const;
};

struct OutcomeCheck {
  std::optional<Fault> fault{};
  Comparison comparison{};
};

// Holds what a backend made of `call` against what it should have. `origin` completes
// "gives 0 where 7 ...". No kernel, and an open expectation, are no faults.
OutcomeCheck CheckOutcome(const OpCall& call, const Outcome& outcome,
                          const judge::Expectation& expectation,
                          std::string_view origin = "is right");

// Holds the dtypes of outputs against the OpDef.
std::optional<Fault> FindOutputMismatch(const OpCall& call,
                                        const std::vector<pb::DataType>& dtypes);

}  // namespace opcompat
