#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using TableRows = std::multiset<std::string>;

// The table lists dtypes by their number, and a finding as the op does.
std::string WithSortedDtypes(const std::string& row) {
  const std::size_t last_word = row.rfind(' ') + 1;
  const std::vector<std::string_view> listed = Split(std::string_view(row).substr(last_word), ',');
  std::vector<std::string> dtypes(listed.begin(), listed.end());
  std::ranges::sort(dtypes);
  return row.substr(0, last_word) + Join(dtypes, ",");
}

// A finding as "op change detail" in the terms of changes.tsv, or "" where that has no row.
std::string AsTableRow(const nlohmann::json& finding) {
  std::string change = finding["rule"];
  std::string detail = finding["subject"];
  const std::string message = finding["message"];
  if (change == "op-succeeded") change = "op-added";
  if (change.starts_with("default-")) change = "default-changed";
  if (change == "attr-moved-to-input") change = "attr-removed";
  if (change == "input-moved-to-attr") {
    change = message.find(" = ") == std::string::npos ? "attr-added-without-default" : "attr-added";
  }
  if (change == "dtype-added" || change == "dtype-removed") {
    detail += " " + Join(finding.value("values", std::vector<std::string>{"*"}), ",");
  }
  if (change == "deprecation-added") {
    detail = std::to_string(std::stoi(message.substr(message.find_first_of("0123456789"))));
  }
  const std::set<std::string> listed{
      "op-added",         "op-removed",      "attr-added",  "attr-added-without-default",
      "attr-removed",     "default-changed", "dtype-added", "dtype-removed",
      "deprecation-added"};
  return listed.contains(change) ? Join({finding["op"], change, detail}, " ") : "";
}

}  // namespace

TEST_CASE("diff between neighbouring releases agrees with the table of their changes") {
  SKIP_WITHOUT_SHARED();
  const std::vector<TsvRow> releases = ReadTsv(SharedPath("releases/releases.tsv"));
  TableRows found;
  for (std::size_t index = 1; index < releases.size(); ++index) {
    const std::string& to = releases[index].at("version");
    const nlohmann::json diff =
        RunForJson({"diff", "tf:" + releases[index - 1].at("version"), "tf:" + to});
    for (const nlohmann::json& finding : diff["findings"]) {
      const std::string row = AsTableRow(finding);
      if (!row.empty()) found.insert(WithSortedDtypes(Join({to, row}, " ")));
    }
  }
  TableRows expected;
  for (TsvRow row : ReadTsv(SharedPath("releases/changes.tsv"))) {
    expected.insert(
        WithSortedDtypes(Join({row["to"], row["op"], row["change"], row["detail"]}, " ")));
  }
  REQUIRE(!expected.empty());
  std::vector<std::string> missed;
  std::ranges::set_difference(expected, found, std::back_inserter(missed));
  CAPTURE(missed);
  CHECK(missed.empty());
  std::vector<std::string> invented;
  std::ranges::set_difference(found, expected, std::back_inserter(invented));
  CAPTURE(invented);
  CHECK(invented.empty());
}

}  // namespace opcompat
