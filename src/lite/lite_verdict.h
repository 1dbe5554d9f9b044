#pragma once

#include <string>

#include "model/verdict.h"
#include "release/fact.h"

namespace opcompat {

// Adds a fault of a TFLite file to a verdict. An interpreter is its only loader.
void AddLiteFault(const ModelFault& fault, Effect effect, const NodeTally& nodes,
                  ModelVerdict& verdict);

// Something that a file needs of an interpreter, and what happens without it.
struct LiteRequirement {
  const Rule* rule = nullptr;
  std::string op{}, subject{};
  // The words before "is missing", such as "version 12".
  std::string what{};
  // What the report's answer puts after "because of", if that is not simply the op.
  std::string cause{};
  std::string workaround{};
  Effect effect = Effect::kStopsLoad;
};

// Adds nothing for kYes, a fault for kNo, and for kUnknown a fault that leaves the verdict
// undecided.
void RequireOfLite(Support support, const LiteRequirement& requirement, const NodeTally& nodes,
                   ModelVerdict& verdict);

}  // namespace opcompat
