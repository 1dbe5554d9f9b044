#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "report/report.h"

namespace opcompat {

// A few lines of "Label: text", and the same facts as keys of the JSON report.
class HeadedLines : public Section {
 public:
  void AddLine(std::string label, std::string text) {
    lines_.push_back({std::move(label), std::move(text)});
  }
  // A remark comes after the findings.
  void AddRemark(std::string label, std::string text) {
    remarks_.push_back({std::move(label), std::move(text)});
  }
  nlohmann::ordered_json& json() { return json_; }

  void AddTo(SectionContent& content) const override {
    content.answer.insert(content.answer.end(), lines_.begin(), lines_.end());
    content.remarks.insert(content.remarks.end(), remarks_.begin(), remarks_.end());
  }
  void AddToJson(nlohmann::ordered_json& report) const override { report.update(json_); }

 private:
  std::vector<SectionLine> lines_, remarks_;
  nlohmann::ordered_json json_ = nlohmann::ordered_json::object();
};

inline nlohmann::ordered_json TextOrNull(const std::string& text) {
  return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
}

}  // namespace opcompat
