#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "kernels/call.h"

// Recorded runs of ops, one JSON object a line.
namespace opcompat {

struct RecordedCase {
  std::string op{};
  // JSON cannot tell a dtype from a string, or 1 from 1.0: CallOf settles that by the OpDef.
  AttrMap attrs{};
  std::vector<Tensor> inputs{};
  std::vector<Tensor> outputs{};
  // Set, in place of outputs, if the call must fail. Any InvalidInput will do.
  std::optional<std::string> error{};
  Location location{};
};

// Throws Error, with the file and line, for a line that is not a case. A tensor of a dtype that we
// do not know is read as DT_INVALID with no elements, so that running its case gives NoKernel.
std::vector<RecordedCase> ParseCases(std::string_view bytes, const std::string& path);
std::vector<RecordedCase> ReadCases(const std::string& path);

// One line, with its newline. Empty if the case has a string that is not UTF-8, which JSON cannot
// hold.
std::string FormatCase(const RecordedCase& recorded);

// The call that a case stands for under `op`.
OpCall CallOf(const RecordedCase& recorded, const pb::OpDef& op);

// A case with the inputs and every attr of the call, defaults too, and no result yet.
RecordedCase CaseOf(const OpCall& call);

}  // namespace opcompat
