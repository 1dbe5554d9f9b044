#include "report/sections/update_section.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/escape.h"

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

  std::string Text(const Palette& /*palette*/) const override {
    std::string text;
    for (const std::string& line : Lines()) text += Printable(line) + "\n";
    return text;
  }

  std::string Markdown() const override {
    std::string text;
    for (const std::string& line : Lines()) text += "- " + EscapeMarkdown(line) + "\n";
    return text;
  }

  std::string Html() const override {
    std::string items;
    for (const std::string& line : Lines()) items += "<li>" + EscapeHtml(line) + "</li>\n";
    return items.empty() ? "" : "<ul>\n" + items + "</ul>\n";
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

  std::vector<std::string> Lines() const {
    constexpr std::size_t kMostNamed = 100;
    std::vector<std::string> lines;
    for (const Dropped& entry : dropped_) {
      lines.push_back(fmt::format("{} entry {} of {} of {} ({})",
                                  is_done_ ? "Dropped" : "Would drop", entry.number, entry.of,
                                  entry.op, ToString(entry.location)));
    }
    if (!appended_.empty()) {
      lines.push_back(fmt::format(
          "{} {}{}", is_done_ ? "Appended" : "Would append", Count(appended_.size(), "op"),
          appended_.size() > kMostNamed ? "" : ": " + Join(appended_, ", ")));
    }
    return lines;
  }

  bool is_done_;
  std::vector<std::string> appended_;
  std::vector<Dropped> dropped_;
};

}  // namespace

std::shared_ptr<const Section> MakeUpdateSection(const UpdatePlan& plan, bool is_done) {
  return std::make_shared<UpdateSection>(plan, is_done);
}

}  // namespace opcompat
