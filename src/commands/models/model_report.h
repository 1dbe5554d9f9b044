#pragma once

#include <optional>
#include <vector>

#include "commands/models/model.h"
#include "convert/convert.h"
#include "model/summary/advice.h"

// What `model` and `convert` share: whom a model is judged for, and the report of the verdicts.
namespace opcompat {

// The runtimes of a request. With none named, they are all the bundled releases.
struct ModelTargets {
  ModelTargets(Workspace& workspace, const ModelRequest& request);
  ModelTargets(const ModelTargets&) = delete;

  Targets loader;
  std::vector<Target> all;
  std::optional<Target> producer;
  JudgeOptions options;
};

// Reads the model, and keeps outputs from replacing any of its files.
Model ReadInputModel(ModelFile file);

// A model's verdicts, with advice for each fault.
struct JudgedModel {
  JudgedModel(ModelJudge& judge, ModelTargets& targets, bool is_survey);
  JudgedModel(const JudgedModel&) = delete;

  // Gives the report its title, its first section, its notes, and one finding for each fault, in
  // their order.
  void AddTo(Report& report);

  ModelJudge& judge;
  Targets& loader;
  Assessment assessment;
  Survey survey;
  std::vector<Advice> advice;
};

}  // namespace opcompat
