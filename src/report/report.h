#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "registry/finding.h"
#include "report/palette.h"

namespace opcompat {

// What one analysis shows besides its findings, such as a table. It escapes users' text itself.
// Text, Markdown and HTML are each "" or whole lines.
class Section {
 public:
  virtual ~Section() = default;

  virtual std::string Text(const Palette& palette) const = 0;
  virtual std::string Markdown() const = 0;
  // A fragment for the body of the page.
  virtual std::string Html() const = 0;
  // Adds its keys to the top level of the JSON report.
  virtual void AddToJson(nlohmann::ordered_json& report) const = 0;

  // Whether people should see it before the findings or after them.
  virtual bool ComesFirst() const { return false; }
};

// All that a command has to say, whatever the format. Its strings are raw.
struct Report {
  // One sentence on what was checked against what.
  std::string title{};
  Findings findings{};
  std::vector<std::shared_ptr<const Section>> sections{};
  // Closing sentences: what was not checked, what to run next.
  std::vector<std::string> notes{};
};

}  // namespace opcompat
