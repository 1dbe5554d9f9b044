#pragma once

#include <optional>
#include <string>

#include "verify/backend.h"
#include "verify/comparison.h"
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
  Miss miss{.is_gross = true};
  // The baseline has it too.
  bool is_preexisting = false;
  // The attr or flag at fault, where that is not the dtype.
  std::string subject{};

  // Whether it makes the better example of the two.
  bool IsWorseThan(const Fault& other) const;
};

struct Examination {
  std::optional<Fault> fault{};
  Comparison comparison{};
};

// Holds what a backend made of `call` against what it should have. `standard` completes
// "gives 0 where 7 ...". No kernel, and an open verdict, are no faults.
Examination Examine(const OpCall& call, const Outcome& outcome, const judge::Verdict& verdict,
                    std::string_view standard = "is right");

// Holds the dtypes of outputs against the OpDef.
std::optional<Fault> FindOutputMismatch(const OpCall& call,
                                        const std::vector<pb::DataType>& dtypes);

}  // namespace opcompat
