#include "report/sections/conversion_section.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/sections/headed_lines.h"

namespace opcompat {
namespace {

std::string_view ExactnessName(Exactness exactness) {
  return exactness == Exactness::kExact ? "exact" : "equal within rounding";
}

nlohmann::ordered_json LeftNodesJson(const ConversionLog& log) {
  auto all = nlohmann::ordered_json::array();
  for (const auto& [key, left] : log.left) {
    auto nodes = nlohmann::ordered_json::array();
    for (const LeftNode& node : left.nodes) {
      nodes.push_back({{"node", node.name}, {"function", node.function}});
    }
    all.push_back({{"op", key.first}, {"reason", key.second}, {"nodes", std::move(nodes)}});
  }
  return all;
}

}  // namespace

std::shared_ptr<const Section> MakeConversionSection(const ConversionOutcome& outcome) {
  auto section = std::make_shared<HeadedLines>();
  const ConversionLog& log = outcome.log;
  section->AddLine("Wrote", outcome.written.empty() ? "nothing" : outcome.written);
  if (outcome.has_succeeded && !log.changes.empty()) {
    section->AddLine("Results", std::string(ExactnessName(log.exactness())));
  }
  auto changes = nlohmann::ordered_json::array();
  for (const auto& [change, count] : log.changes) {
    const std::string label = outcome.written.empty() ? "Would change" : "Changed";
    const std::string text =
        fmt::format("{}{}{} ({}, {})", change.op, change.op.empty() ? "" : ", ", change.how,
                    Count(count, change.unit), ExactnessName(change.exactness));
    // After a failure, what stands in the way matters more.
    if (outcome.has_succeeded) {
      section->AddLine(label, text);
    } else {
      section->AddRemark(label, text);
    }
    changes.push_back({{"op", change.op},
                       {"change", change.how},
                       {"count", count},
                       {"exact", change.exactness == Exactness::kExact}});
  }
  section->json()["conversion"] = {{"converted", outcome.has_succeeded},
                                   {"written", TextOrNull(outcome.written)},
                                   {"exact", log.exactness() == Exactness::kExact},
                                   {"changes", std::move(changes)},
                                   {"not_rewritten", LeftNodesJson(log)},
                                   {"oldest_reachable", TextOrNull(outcome.oldest_reachable)}};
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

std::shared_ptr<const Section> MakeConvertAdviceSection(const std::string& advice) {
  auto section = std::make_shared<HeadedLines>();
  section->AddLine("To convert it", advice);
  return section;
}

}  // namespace opcompat
