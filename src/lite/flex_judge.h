#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "lite/lite_model.h"
#include "model/judge.h"

namespace opcompat {

// Judges the Flex nodes of a TFLite file as nodes of TensorFlow, by making a graph of them.
class FlexJudge {
 public:
  // The model must outlive the judge.
  FlexJudge(const LiteModel& model, Targets& targets);
  FlexJudge(const FlexJudge&) = delete;

  // Adds the faults of the ops, attrs and kernels. Whether there is a delegate is not asked.
  void AddFaults(const Target& target, ModelVerdict& verdict);

 private:
  bool ChoosesType(const ModelFault& fault) const;

  const LiteModel& lite_;
  // The key is the name of a node in the graph.
  std::map<std::string, NodeTally, std::less<>> originals_;
  Model graph_;
  Target producer_;
  // The judge keeps pointers to the targets that it was asked about.
  std::deque<Target> asked_;
  std::optional<ModelJudge> judge_;
};

}  // namespace opcompat
