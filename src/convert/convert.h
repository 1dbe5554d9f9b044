#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "convert/log.h"
#include "model/judge.h"

namespace opcompat {

// How a model is read, as ModelJudge takes it.
struct JudgeOptions {
  const Target* producer = nullptr;
  std::set<std::string> tags{};
};

// A model after all the rewrites that its targets need and that apply. Whether that is enough is
// for `judge` to say. The targets must outlive it.
class ConvertedModel {
 public:
  ConvertedModel(Model original, const ConversionGoal& goal, Targets& loader,
                 const JudgeOptions& options);
  ConvertedModel(const ConvertedModel&) = delete;

  Model& model() { return model_; }
  ModelJudge& judge() { return *judge_; }
  const ConversionLog& log() const { return log_; }

 private:
  Model model_;
  std::unique_ptr<ModelJudge> judge_;
  ConversionLog log_;
};

// Says what a conversion would do, without doing it.
ConversionLog ForeseeConversion(ModelJudge& judge, const ConversionGoal& goal, Targets& loader);

// Whether the changes in the log replace all the nodes of that op that are in the way.
bool Removes(const ConversionLog& log, const std::string& op);

// Whether they remove the fault.
bool Removes(const ConversionLog& log, const ModelFault& fault);

}  // namespace opcompat
