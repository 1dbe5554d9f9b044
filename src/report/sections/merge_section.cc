#include "report/sections/merge_section.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/name_list.h"
#include "base/text.h"

namespace opcompat {
namespace {

std::string DescribeMergedFile(const MergedFileSummary& file) {
  constexpr std::size_t kMostNamed = 8;
  if (!file.is_resolved) return file.path + " was left as it was.";
  std::string text =
      fmt::format("{} has {} of {}.", file.path, Count(file.entry_count, "entry", "entries"),
                  Count(file.op_count, "op"));
  if (!file.combined.empty())
    text += fmt::format(" Both sides' changes were combined in {}.",
                        JoinFirstFew(file.combined, kMostNamed));
  if (!file.shortened.empty())
    text += fmt::format(" Old entries that one side deleted stay deleted in {}.",
                        JoinFirstFew(file.shortened, kMostNamed));
  return text;
}

class MergeSection : public Section {
 public:
  explicit MergeSection(std::vector<MergedFileSummary> files) : files_(std::move(files)) {}

  void AddTo(SectionContent& content) const override {
    // A long list goes to the end, so that it does not push the collisions down.
    constexpr std::size_t kMostInAnswer = 8;
    for (const MergedFileSummary& file : files_)
      (files_.size() > kMostInAnswer ? content.remarks : content.answer)
          .push_back({.text = DescribeMergedFile(file)});
  }

  void AddToJson(nlohmann::ordered_json& report) const override {
    nlohmann::ordered_json files = nlohmann::ordered_json::array();
    for (const MergedFileSummary& file : files_) {
      files.push_back({{"path", file.path},
                       {"resolved", file.is_resolved},
                       {"combined", file.combined},
                       {"shortened", file.shortened}});
    }
    report["merge"] = {{"files", files}};
  }

 private:
  std::vector<MergedFileSummary> files_;
};

}  // namespace

MergedFileSummary SummarizeMerge(const std::string& path, const MergedFile& merged) {
  if (!merged.collisions.empty()) return {.path = path};
  return {path, true, merged.op_count, merged.entry_count, merged.combined, merged.shortened};
}

std::shared_ptr<const Section> MakeMergeSection(std::vector<MergedFileSummary> files) {
  return std::make_shared<MergeSection>(std::move(files));
}

}  // namespace opcompat
