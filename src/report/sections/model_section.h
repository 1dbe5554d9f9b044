#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/summary/advice.h"
#include "model/summary/assessment.h"
#include "report/report.h"

namespace opcompat {

// Says which runtimes can use the model, and which release produced it. `advice` has one item for
// each fault.
std::shared_ptr<const Section> MakeModelSection(const ModelOutline& model,
                                                const Assessment& assessment,
                                                const std::vector<Advice>& advice,
                                                const std::string& producer);

// What the gate says about one of the project's models.
struct GatedModel {
  std::string path{};
  bool loads = true, usable = true;
  // It was unusable before the change too, and for the same reasons.
  bool was_broken = false;
  // The change leaves it usable, but can alter what it computes.
  bool can_differ = false;
};

std::shared_ptr<const Section> MakeGatedModelsSection(const std::vector<GatedModel>& models);

}  // namespace opcompat
