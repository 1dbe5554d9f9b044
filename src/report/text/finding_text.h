#pragma once

#include <string>
#include <vector>

#include "registry/finding.h"
#include "report/palette.h"

namespace opcompat {

// Returns the paragraphs that list the findings: errors and warnings, then infos, then those that
// are waived or pre-existing. Unless `is_verbose` is set, repeats are grouped and long values are
// shortened, and a last paragraph says so if that left anything out.
std::vector<std::string> FindingsAsText(const Findings& findings, const Palette& palette,
                                        bool is_verbose);

}  // namespace opcompat
