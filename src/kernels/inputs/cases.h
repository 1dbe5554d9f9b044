#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/call.h"
#include "kernels/judge/array.h"

// Seeded inputs for each op that the judge knows.
namespace opcompat::inputs {

struct Case {
  // It sets the type attrs and those that the case is about. The rest are left to their defaults.
  OpCall call{};
  // Its inputs are vectors of one length, or scalars, and each place stands alone.
  bool is_elementwise = false;
  // It is a part of all the values of its dtype.
  bool is_sweep = false;
};

// Cases for the op `reference`, as calls of `node`, whose type attrs must all be set. Some are
// invalid on purpose. Those that the OpDef of `node` cannot express are left out.
std::vector<Case> MakeCases(std::string_view reference, const OpNode& node, std::uint32_t seed);

// Describes the cases that were left out because they do not fit the OpDef. That is expected of an
// older signature. For the newest one, it shows a mistake in the cases.
std::vector<std::string> FindMisfits(std::string_view reference, const OpNode& node);

// Whether its attrs are all declared and valid, and its inputs have the declared dtypes.
bool FitsOpDef(const OpCall& call);

// For a vector of cases: keeps the places at which `keeps` holds for the judge's `output`.
void KeepElements(OpCall& call, const judge::Array& output, bool (*keeps)(const judge::Element&));

}  // namespace opcompat::inputs
