#pragma once

#include <string>
#include <vector>

#include "model/judge.h"
#include "registry/finding.h"

namespace opcompat {

// One fault, with every target that minds it in the same way.
struct Hindrance {
  ModelFault fault{};
  // At its worst.
  Obstacle obstacle{};
  std::vector<const Target*> targets{};
};

// What some targets make of a model.
struct Assessment {
  std::vector<const Target*> targets{};
  // One for each target.
  std::vector<ModelVerdict> verdicts{};
  // Those that hinder the last targets come first.
  std::vector<Hindrance> hindrances{};
  // The user asked which targets can use the model, and did not ask that all can.
  bool is_survey = false;

  std::vector<const Target*> UsableOn() const;
};

Assessment Assess(ModelJudge& judge, const std::vector<Target>& targets, bool is_survey);

// With the rule's own fix.
Finding FindingOf(const Hindrance& hindrance, const Model& model);

}  // namespace opcompat
