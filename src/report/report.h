#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "registry/finding.h"
#include "report/dtype_grid.h"

// No string in a report is escaped. Each format escapes what it writes.
namespace opcompat {

// One line, such as "Usable on: tf:2.19.1". The label has no colon, and may be empty.
struct SectionLine {
  std::string label{}, text{};
};

struct SectionTable {
  // May be empty.
  std::string heading{};
  DtypeGrid grid{};
};

// What the text, Markdown and HTML formats show of a section.
struct SectionContent {
  // A few lines that answer the user's question. They come before the findings.
  std::vector<SectionLine> answer{};
  std::vector<SectionTable> tables{};
  // Further lines, which come after the findings and the tables.
  std::vector<SectionLine> remarks{};
};

// What one analysis reports besides its findings.
class Section {
 public:
  virtual ~Section() = default;

  // Appends the section's lines and tables.
  virtual void AddTo(SectionContent& content) const = 0;
  // Adds its keys to the top level of the JSON report.
  virtual void AddToJson(nlohmann::ordered_json& report) const = 0;
};

// Everything that a command reports, in any format.
struct Report {
  // One sentence that says what was compared with what, or else the answer itself.
  std::string title{};
  Findings findings{};
  std::vector<std::shared_ptr<const Section>> sections{};
  // Sentences that say what was not checked, or what to run next.
  std::vector<std::string> notes{};

  // The op and message of findings that do not bear on the answer. The formats for people leave
  // those findings out, unless --verbose is given.
  std::set<std::pair<std::string, std::string>> background{};

  // Returns the content of all the sections together.
  SectionContent Content() const {
    SectionContent content;
    for (const auto& section : sections) section->AddTo(content);
    return content;
  }
};

}  // namespace opcompat
