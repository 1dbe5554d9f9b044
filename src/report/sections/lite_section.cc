#include "report/sections/lite_section.h"

#include <nlohmann/json.hpp>

#include "base/name_list.h"
#include "report/sections/headed_lines.h"

namespace opcompat {

std::shared_ptr<const Section> MakeLiteSection(const LiteJudge& judge, const RuntimeClaim& claim) {
  auto section = std::make_shared<HeadedLines>();
  section->AddLine("The file's min_runtime_version",
                   claim.stated.empty()          ? "not stated"
                   : claim.contradiction.empty() ? claim.stated
                                                 : claim.stated + ", but " + claim.contradiction);
  auto ops = nlohmann::ordered_json::array();
  for (const auto& [key, builtin] : judge.needs().builtins) {
    ops.push_back({{"op", judge.NameOf(key.first)},
                   {"code", key.first},
                   {"version", key.second},
                   {"nodes", builtin.nodes.count}});
  }
  std::vector<std::string> flex, custom;
  for (const auto& [name, op] : judge.needs().customs) {
    if (op.nodes.count > 0) (op.is_flex ? flex : custom).emplace_back(name);
  }
  constexpr std::size_t kMostNames = 12;
  if (!flex.empty()) section->AddLine("Flex ops", JoinFirstFew(flex, kMostNames));
  if (!custom.empty()) section->AddLine("Custom ops", JoinFirstFew(custom, kMostNames));
  section->json()["tflite"] = {{"min_runtime_version", TextOrNull(claim.stated)},
                               {"min_runtime_version_differs", !claim.contradiction.empty()},
                               {"oldest_usable", TextOrNull(claim.oldest_usable)},
                               {"builtin_ops", std::move(ops)},
                               {"flex_ops", flex},
                               {"custom_ops", custom}};
  return section;
}

}  // namespace opcompat
