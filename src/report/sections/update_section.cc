#include "report/sections/update_section.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace opcompat {
namespace {

class UpdateSection : public Section {
 public:
  UpdateSection(const UpdatePlan& plan, bool is_done) : is_done_(is_done) {
    for (const OpEntry* op : plan.appended) appended_.push_back(op->name());
    for (const DroppedEntry& dropped : plan.dropped) {
      dropped_.push_back(
          {dropped.entry->name(), dropped.number, dropped.of, dropped.entry->location});
    }
  }

  void AddTo(SectionContent& content) const override {
    // A long list of dropped entries goes to the end, so that it does not push the rest down.
    constexpr std::size_t kMostNamed = 40, kMostDroppedInAnswer = 8;
    const std::string_view dropped = is_done_ ? "Dropped" : "Would drop";
    const bool drops_many = dropped_.size() > kMostDroppedInAnswer;
    if (drops_many) {
      content.answer.push_back(
          {.text = fmt::format("{} {} entries, which are listed below", dropped, dropped_.size())});
    }
    for (const Dropped& entry : dropped_) {
      (drops_many ? content.remarks : content.answer)
          .push_back({.text = fmt::format("{} entry {} of {} of {} ({})", dropped, entry.number,
                                          entry.of, entry.op, ToString(entry.location))});
    }
    if (appended_.empty()) return;
    content.answer.push_back(
        {.text = fmt::format("{} {}{}", is_done_ ? "Appended" : "Would append",
                             Count(appended_.size(), "op"),
                             appended_.size() > kMostNamed ? "" : ": " + Join(appended_, ", "))});
  }

  void AddToJson(nlohmann::ordered_json& report) const override {
    nlohmann::ordered_json dropped = nlohmann::ordered_json::array();
    for (const Dropped& entry : dropped_) {
      dropped.push_back(
          {{"op", entry.op},
           {"entry", entry.number},
           {"location", {{"path", entry.location.path}, {"line", entry.location.line}}}});
    }
    report["update"] = {{"written", is_done_}, {"appended", appended_}, {"dropped", dropped}};
  }

 private:
  struct Dropped {
    std::string op;
    std::size_t number, of;
    Location location;
  };

  bool is_done_;
  std::vector<std::string> appended_;
  std::vector<Dropped> dropped_;
};

}  // namespace

std::shared_ptr<const Section> MakeUpdateSection(const UpdatePlan& plan, bool is_done) {
  return std::make_shared<UpdateSection>(plan, is_done);
}

}  // namespace opcompat
