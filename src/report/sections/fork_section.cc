#include "report/sections/fork_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/name_list.h"
#include "base/text.h"
#include "compat/rules.h"
#include "compat/three_way/fork_rules.h"
#include "report/sections/headed_lines.h"

namespace opcompat {
namespace {

using OpNames = std::set<std::string>;

std::string CountAndName(const OpNames& names, std::string_view noun) {
  constexpr std::size_t kMostNamed = 3;
  return fmt::format("{} ({})", Count(names.size(), noun),
                     JoinFirstFew({names.begin(), names.end()}, kMostNamed));
}

nlohmann::ordered_json NameOfFate(ChangeFate fate) {
  switch (fate) {
    case ChangeFate::kUpstreamed:
      return "upstreamed";
    case ChangeFate::kCarriesOver:
      return "carries-over";
    case ChangeFate::kCollides:
      return "collides";
    case ChangeFate::kUnchecked:
      return "unchecked";
    case ChangeFate::kNotSorted:
      break;
  }
  return nullptr;
}

class ForkSection : public Section {
 public:
  explicit ForkSection(ForkSummary summary)
      : summary_(std::move(summary)),
        unchecked_(summary_.unseen_ops.begin(), summary_.unseen_ops.end()) {
    for (const ForkChange& change : summary_.ops.changes) Classify(change.finding);
    for (const NumberedDtype& dtype : summary_.dtypes.own) own_dtypes_.insert(dtype.name);
    for (const Finding& change : summary_.dtypes.changes) renumbered_.insert(change.subject);
  }

  void AddTo(SectionContent& content) const override {
    std::vector<std::string> parts;
    if (!own_.empty()) parts.push_back("adds " + CountAndName(own_, "op"));
    if (!own_dtypes_.empty()) parts.push_back("adds " + CountAndName(own_dtypes_, "dtype"));
    if (!changed_.empty()) parts.push_back("changes " + CountAndName(changed_, "op"));
    if (!removed_.empty()) parts.push_back("removes " + CountAndName(removed_, "op"));
    if (!renumbered_.empty()) parts.push_back("renumbers " + CountAndName(renumbered_, "dtype"));
    content.answer.push_back(
        {"The fork", (parts.empty() ? "adds and changes no op" : Join(parts, "; ")) + "."});
    content.answer.push_back({"A model from the fork", DescribeForkOnBase()});
    content.answer.push_back({"A model from the base", DescribeBaseOnFork()});
    if (!summary_.labels.theirs.empty()) content.answer.push_back({"On upstream", DescribeMove()});
    if (const std::string gaps = DescribeGaps(); !gaps.empty())
      content.answer.push_back({"Not compared", gaps});
  }

  void AddToJson(nlohmann::ordered_json& report) const override {
    nlohmann::ordered_json changes = nlohmann::ordered_json::array();
    for (const auto& [finding, fate] : summary_.ops.changes) {
      changes.push_back({{"op", finding.op},
                         {"subject", finding.subject},
                         {"rule", finding.rule->id},
                         {"message", finding.message},
                         {"status", NameOfFate(fate)}});
    }
    nlohmann::ordered_json own_dtypes = nlohmann::ordered_json::array();
    for (const NumberedDtype& dtype : summary_.dtypes.own)
      own_dtypes.push_back({{"name", dtype.name}, {"number", dtype.number}});
    const auto by_side = [](const Versions<std::string>& labels) {
      return nlohmann::ordered_json{{"fork", TextOrNull(labels.ours)},
                                    {"base", TextOrNull(labels.base)},
                                    {"upstream", TextOrNull(labels.theirs)}};
    };
    const auto verdict = [&](const std::vector<std::string>& obstacles) {
      return obstacles.empty() && HasDoubts() ? nlohmann::ordered_json()
                                              : nlohmann::ordered_json(obstacles.empty());
    };
    OpNames not_compared = unchecked_;
    not_compared.insert(summary_.left_out_ops.begin(), summary_.left_out_ops.end());
    report["fork"] = {{"sources", by_side(summary_.labels)},
                      {"dtype_sources", by_side(summary_.dtype_sources)},
                      {"own_ops", own_},
                      {"own_dtypes", own_dtypes},
                      {"fork_models_load_on_base", verdict(ObstaclesOnBase())},
                      {"base_models_load_on_fork", verdict(ObstaclesOnFork())},
                      {"changes", changes},
                      {"not_compared", not_compared}};
  }

 private:
  bool HasDoubts() const { return !unchecked_.empty() || summary_.has_unread_changes; }

  void Classify(const Finding& change) {
    if (IsUncertainChange(change)) {
      unchecked_.insert(change.op);
    } else if (change.rule == &kOpAdded || change.rule == &kOpSucceeded) {
      own_.insert(change.op);
    } else {
      if (!IsCosmeticChange(change))
        (change.rule == &kOpRemoved ? removed_ : changed_).insert(change.op);
      has_new_attrs_ = has_new_attrs_ || change.rule == &kAttrAdded;
      if (!change.forward || change.rule == &kAttrAdded) not_on_base_.insert(change.op);
      if (!change.backward) not_on_fork_.insert(change.op);
    }
  }

  std::vector<std::string> ObstaclesOnBase() const {
    std::vector<std::string> obstacles;
    if (!own_.empty()) obstacles.emplace_back("an op that the fork adds");
    if (!own_dtypes_.empty() || !renumbered_.empty())
      obstacles.emplace_back("a dtype that the base lacks");
    if (!not_on_base_.empty())
      obstacles.push_back("a change to " + Count(not_on_base_.size(), "op"));
    return obstacles;
  }

  std::vector<std::string> ObstaclesOnFork() const {
    std::vector<std::string> obstacles;
    if (!not_on_fork_.empty())
      obstacles.push_back("what the fork breaks in " + Count(not_on_fork_.size(), "op"));
    if (!renumbered_.empty()) obstacles.emplace_back("a dtype that the fork renumbers");
    return obstacles;
  }

  std::string DescribeLoading(std::string_view side,
                              const std::vector<std::string>& obstacles) const {
    if (!obstacles.empty())
      return fmt::format("may not load on the {}, if it uses {}.", side, Join(obstacles, ", or "));
    const bool has_gaps = HasDoubts() || !summary_.left_out_ops.empty();
    return fmt::format("loads on the {}{}.", side,
                       has_gaps ? ", as far as the ops were compared" : "");
  }

  std::string DescribeForkOnBase() const {
    return DescribeLoading("base", ObstaclesOnBase()) +
           (has_new_attrs_ ? " A new attr does no harm if it is at its default and is stripped."
                           : "");
  }

  std::string DescribeBaseOnFork() const { return DescribeLoading("fork", ObstaclesOnFork()); }

  std::string DescribeMove() const {
    const auto count = [&](ChangeFate fate) {
      return std::ranges::count_if(summary_.ops.changes, [&](const ForkChange& change) {
        return change.fate == fate && !IsCosmeticChange(change.finding) &&
               !IsUncertainChange(change.finding);
      });
    };
    const auto dtype_collisions =
        std::ranges::count(summary_.dtypes.clashes, &kForkCollision, &Finding::rule);
    const auto unchecked = count(ChangeFate::kUnchecked);
    OpNames broken;
    for (const Finding& finding : summary_.ops.upstream_breaks) {
      if (!IsUncertainChange(finding)) broken.insert(finding.op);
    }
    return fmt::format(
        "changes that collide: {}; that carry over: {}; that upstream has too: {}{}. {}",
        count(ChangeFate::kCollides) + dtype_collisions, count(ChangeFate::kCarriesOver),
        count(ChangeFate::kUpstreamed),
        unchecked > 0 ? fmt::format("; not sorted: {}", unchecked) : "",
        broken.empty() ? "No other change of upstream's is known to break the fork's graphs."
                       : fmt::format("Upstream may break the fork's graphs in {}.",
                                     CountAndName(broken, "op")));
  }

  std::string DescribeGaps() const {
    std::vector<std::string> gaps;
    if (!unchecked_.empty()) gaps.push_back("all or part of " + CountAndName(unchecked_, "op"));
    if (summary_.has_unread_changes) gaps.emplace_back("a registration that cannot be read");
    if (const OpNames names(summary_.left_out_ops.begin(), summary_.left_out_ops.end());
        !names.empty())
      gaps.push_back(CountAndName(names, "op") + " that one kind of source leaves out");
    const Versions<std::string>& known = summary_.dtype_sources;
    std::vector<std::string> sides;
    if (known.base.empty()) sides.emplace_back("the base");
    if (known.theirs.empty() && !summary_.labels.theirs.empty()) sides.emplace_back("upstream");
    if (known.ours.empty()) sides = {"the fork"};
    if (!sides.empty())
      gaps.push_back("dtype numbers, with no types.proto for " + JoinWithAnd(sides));
    return gaps.empty() ? "" : Join(gaps, "; ") + ".";
  }

  ForkSummary summary_;
  OpNames unchecked_, own_, changed_, removed_, not_on_base_, not_on_fork_, own_dtypes_,
      renumbered_;
  bool has_new_attrs_ = false;
};

}  // namespace

std::shared_ptr<const Section> MakeForkSection(ForkSummary summary) {
  return std::make_shared<ForkSection>(std::move(summary));
}

}  // namespace opcompat
