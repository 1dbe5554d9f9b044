#include "report/sections/model_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/text.h"
#include "model/summary/answer.h"
#include "report/sections/headed_lines.h"

namespace opcompat {
namespace {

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
                              {"first_accepted", nullptr},
                              {"convertible_for", advice.convertible_for}};
  for (const Loader loader : kLoaders) {
    if (assessed.impact.stopped.Has(loader)) json["loaders"].push_back(LoaderName(loader));
  }
  if (assessed.targets.back()->is_lite) json["loaders"] = {"interpreter"};
  if (nodes.count > 0) json["example"] = {{"node", nodes.name}, {"function", nodes.function}};
  if (!advice.first_accepted.empty()) json["first_accepted"] = advice.first_accepted;
  return json;
}

nlohmann::ordered_json VerdictJson(const Target& target, const Usability& usability) {
  nlohmann::ordered_json json{{"against", target.label},
                              {"loads", usability.loads},
                              {"usable", usability.usable()},
                              {"loaders", nlohmann::ordered_json::object()},
                              {"needs", nullptr}};
  for (const Loader loader : kLoaders) {
    if (target.loader && loader != target.loader) continue;
    json["loaders"][std::string(LoaderName(loader))] =
        !usability.stopped.Has(loader) &&
        (loader != Loader::kServing || usability.need != Need::kPython);
  }
  if (target.is_lite) json["loaders"] = {{"interpreter", usability.usable()}};
  // In the order of Need.
  constexpr std::array kNeedNames{"", "flex", "python", "gpu", "other-device"};
  if (usability.need != Need::kNothing) {
    json["needs"] = kNeedNames.at(static_cast<std::size_t>(usability.need));
  }
  return json;
}

// Returns ", except with the serving loader on tf:2.9.1" if some of the targets have such a loader.
std::string ExceptionsAmong(const std::vector<const Target*>& targets,
                            const Assessment& assessment) {
  std::map<std::string, std::vector<const Target*>> by_loaders;
  for (const auto& [target, verdict, is_doubtful] : assessment.verdicts) {
    if (target->loader || verdict.usable() || verdict.stopped == LoaderSet::All()) continue;
    if (std::ranges::count(targets, target) == 0) continue;
    by_loaders[verdict.stopped.Others().Describe("or")].push_back(target);
  }
  std::vector<std::string> parts;
  parts.reserve(by_loaders.size());
  for (const auto& [loaders, some] : by_loaders) {
    parts.push_back(fmt::format("with the {} loader{}", loaders,
                                some == targets ? "" : " on " + DescribeTargets(some)));
  }
  return parts.empty() ? "" : ", except " + Join(parts, ", and ");
}

void AddVerdictLines(const ModelOutline& model, const Assessment& assessment,
                     HeadedLines& section) {
  std::map<Need, std::vector<const Target*>> usable;
  std::vector<const Target*> doubtful, only_loading, failing;
  for (const auto& [target, verdict, is_doubtful] : assessment.verdicts) {
    (is_doubtful        ? doubtful
     : verdict.usable() ? usable[verdict.need]
     : verdict.loads    ? only_loading
                        : failing)
        .push_back(target);
    nlohmann::ordered_json json = VerdictJson(*target, verdict);
    json["doubtful"] = is_doubtful;
    section.json()["verdicts"].push_back(std::move(json));
  }
  for (const auto& [need, targets] : usable) {
    section.AddLine("Usable on",
                    need == Need::kNothing
                        ? DescribeTargets(targets)
                        : fmt::format("{}, but {}", DescribeTargets(targets), DescribeNeed(need)));
  }
  const auto add = [&](const char* label, const std::vector<const Target*>& targets) {
    if (targets.empty()) return;
    section.AddLine(label, DescribeTargets(targets) + ExceptionsAmong(targets, assessment));
  };
  add("Could not be checked on", doubtful);
  // With no loader named, `loads` is about the graph alone, and not about the model's other parts.
  const bool is_about_graph = model.is_saved_model && !assessment.verdicts.front().target->loader;
  add(is_about_graph ? "Imports, but is not usable on" : "Loads, but is not usable on",
      only_loading);
  add("Does not load on", failing);
}

void AddMetaGraphs(const ModelOutline& model, const Assessment& assessment, HeadedLines& section) {
  auto& graphs = section.json()["meta_graphs"] = nlohmann::ordered_json::array();
  const auto& judged = assessment.verdicts.front().verdict.graphs;
  for (const auto& entry : judged) {
    const std::vector<std::string>& tags = model.tags[entry.first];
    auto verdicts = nlohmann::ordered_json::array();
    std::vector<const Target*> usable, unusable;
    for (const auto& [target, verdict, is_doubtful] : assessment.verdicts) {
      const Usability& own = verdict.graphs.at(entry.first);
      verdicts.push_back(VerdictJson(*target, own));
      if (!is_doubtful) (own.usable() ? usable : unusable).push_back(target);
    }
    graphs.push_back({{"tags", tags}, {"verdicts", std::move(verdicts)}});
    if (judged.size() == 1) continue;
    std::vector<std::string> parts;
    if (!usable.empty()) parts.push_back("usable on " + DescribeTargets(usable));
    if (!unusable.empty()) parts.push_back("fails on " + DescribeTargets(unusable));
    section.AddLine(fmt::format("Tags '{}'", Join(tags, ",")), Join(parts, "; "));
  }
}

}  // namespace

std::shared_ptr<const Section> MakeModelSection(const ModelOutline& model,
                                                const Assessment& assessment,
                                                const std::vector<Advice>& advice,
                                                const std::string& producer) {
  auto section = std::make_shared<HeadedLines>();
  if (assessment.is_survey) section->AddLine("Releases", DescribeReleases(assessment));
  AddVerdictLines(model, assessment, *section);
  AddMetaGraphs(model, assessment, *section);
  std::set<std::string> unchecked;
  for (const AssessedFault& assessed : assessment.faults) {
    const bool is_on_all = assessed.targets.size() == assessment.verdicts.size();
    if (assessed.impact.effect == Effect::kUnchecked && (is_on_all || !assessment.is_survey)) {
      unchecked.insert(assessed.fault.op);
    }
  }
  unchecked.erase("");
  if (!unchecked.empty()) {
    section->AddLine("Not checked", JoinWithAnd({unchecked.begin(), unchecked.end()}));
  }
  section->AddLine("Model", fmt::format("{}, {}", model.label, model.description));
  section->AddLine("Producer", producer);
  section->json()["producer"] = producer;
  auto& blockers = section->json()["blockers"] = nlohmann::ordered_json::array();
  for (std::size_t index = 0; index < advice.size(); ++index) {
    const AssessedFault& assessed = assessment.faults[index];
    if (assessed.impact.Blocks()) blockers.push_back(BlockerJson(assessed, advice[index]));
  }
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
