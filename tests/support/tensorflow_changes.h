#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>

// What ../shared says of TensorFlow's commits, and reports in the same form.
namespace opcompat {

using Names = std::set<std::string>;

// The ops in a cell of commits.tsv.
Names OpsInCell(const std::string& cell);

// The ops that have a `history-rewritten` error or, if `rewritten` is false, any other error.
Names OpsWithErrors(const nlohmann::json& report, bool rewritten);

// "op rule subject" for the report's dtype and op findings, and for those of the sample patch.
Names DtypeAndOpChanges(const nlohmann::json& report);
Names HalfAndBfloat16Changes();

// The other sample patch, as FindingKeys spells it.
Names MultiDeviceIteratorChanges();

}  // namespace opcompat
