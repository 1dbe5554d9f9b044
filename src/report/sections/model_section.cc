#include "report/sections/model_section.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/text.h"
#include "model/model_rules.h"

namespace opcompat {
namespace {

// A few lines of "Label: text", and the same facts as keys of the JSON report.
class HeadedLines : public Section {
 public:
  void AddLine(std::string label, std::string text) {
    lines_.push_back({std::move(label), std::move(text)});
  }
  nlohmann::ordered_json& json() { return json_; }

  void AddTo(SectionContent& content) const override {
    content.answer.insert(content.answer.end(), lines_.begin(), lines_.end());
  }
  void AddToJson(nlohmann::ordered_json& report) const override { report.update(json_); }

 private:
  std::vector<SectionLine> lines_;
  nlohmann::ordered_json json_ = nlohmann::ordered_json::object();
};

nlohmann::ordered_json BlockerJson(const AssessedFault& assessed, const Advice& advice) {
  const NodeTally& nodes = assessed.impact.nodes;
  std::vector<std::string> against;
  for (const Target* target : assessed.targets) against.push_back(target->label);
  nlohmann::ordered_json json{{"rule", assessed.fault.rule->id},
                              {"op", assessed.fault.op},
                              {"subject", assessed.fault.subject},
                              {"against", against},
                              {"nodes", nodes.count},
                              {"example", nullptr},
                              {"first_accepted", nullptr}};
  if (nodes.count > 0) json["example"] = {{"node", nodes.name}, {"function", nodes.function}};
  if (!advice.first_accepted.empty()) json["first_accepted"] = advice.first_accepted;
  return json;
}

}  // namespace

std::shared_ptr<const Section> MakeModelSection(const Assessment& assessment,
                                                const std::vector<Advice>& advice,
                                                const std::string& producer) {
  auto section = std::make_shared<HeadedLines>();
  std::vector<const Target*> usable, only_loading, failing;
  for (std::size_t index = 0; index < assessment.targets.size(); ++index) {
    const Target* target = assessment.targets[index];
    const ModelVerdict& verdict = assessment.verdicts[index];
    (verdict.usable() ? usable : verdict.loads ? only_loading : failing).push_back(target);
    section->json()["verdicts"].push_back(
        {{"against", target->label}, {"loads", verdict.loads}, {"usable", verdict.usable()}});
  }
  if (!usable.empty()) {
    section->AddLine("Usable on", DescribeTargets(usable));
  } else if (assessment.is_survey) {
    section->AddLine("Usable on", "no bundled release");
  }
  if (!only_loading.empty())
    section->AddLine("Loads, but is not usable on", DescribeTargets(only_loading));
  if (!failing.empty()) section->AddLine("Does not load on", DescribeTargets(failing));
  std::set<std::string> unchecked;
  for (const AssessedFault& assessed : assessment.faults) {
    if (assessed.fault.rule == &kOpUnchecked) unchecked.insert(assessed.fault.op);
  }
  if (!unchecked.empty())
    section->AddLine("Not judged, being internal",
                     JoinWithAnd({unchecked.begin(), unchecked.end()}));
  section->AddLine("Producer", producer);
  section->json()["producer"] = producer;
  auto& blockers = section->json()["blockers"] = nlohmann::ordered_json::array();
  for (std::size_t index = 0; index < advice.size(); ++index) {
    const AssessedFault& assessed = assessment.faults[index];
    if (assessed.impact.Blocks()) blockers.push_back(BlockerJson(assessed, advice[index]));
  }
  return section;
}

std::shared_ptr<const Section> MakeStripSection(const StrippedAttrs& stripped,
                                                const std::string& path) {
  auto section = std::make_shared<HeadedLines>();
  auto attrs = nlohmann::ordered_json::array();
  for (const auto& [name, nodes] : stripped) {
    section->AddLine("Removed", fmt::format("attr '{}' of {}, from {}", name.second, name.first,
                                            Count(nodes, "node")));
    attrs.push_back({{"op", name.first}, {"attr", name.second}, {"nodes", nodes}});
  }
  if (stripped.empty()) section->AddLine("Removed", "nothing");
  section->AddLine("Wrote", path);
  section->json()["stripped"] = {{"path", path}, {"attrs", std::move(attrs)}};
  return section;
}

std::shared_ptr<const Section> MakeGatedModelsSection(const std::vector<GatedModel>& models) {
  auto section = std::make_shared<HeadedLines>();
  for (const GatedModel& model : models) {
    section->AddLine(model.can_differ   ? "Model can compute something else"
                     : model.usable     ? "Model not broken"
                     : model.was_broken ? "Model broken before"
                                        : "Model broken",
                     model.path);
    section->json()["models"].push_back({{"path", model.path},
                                         {"loads", model.loads},
                                         {"usable", model.usable},
                                         {"can_differ", model.can_differ},
                                         {"preexisting", model.was_broken}});
  }
  return section;
}

}  // namespace opcompat
