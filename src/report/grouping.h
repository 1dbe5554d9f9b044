#pragma once

#include <string>
#include <vector>

#include "report/summary.h"

// Groups findings, so that the human-readable formats do not say the same thing many times. Groups
// come in the order of their first findings.
namespace opcompat {

std::vector<FindingRefs> GroupByRule(const FindingRefs& findings);

// Groups the findings that repeat each other; any other finding is a group of one. With
// `is_verbose`, every finding is. These are repeats, if they have the same rule and severity:
// - findings with the same `cause`, unless they are only a few and their messages differ;
// - findings with the same message, advice and details, if they are infos or have no line. Errors
//   and warnings with a line stay apart, so that an editor can jump to each.
// Minor findings are left out, except with `is_verbose`.
std::vector<FindingRefs> GroupRepeats(const FindingRefs& findings, bool is_verbose);

// Returns the message that all findings of the group have, or else their cause.
std::string GroupMessage(const FindingRefs& group);

// Returns the group's ops without repeats. A finding that has no op is named by its location.
std::vector<std::string> MemberNames(const FindingRefs& group);

// Returns "12 ops" if each finding is about another op, or else "14 findings".
std::string CountMembers(const FindingRefs& group);

// Returns the path of the findings if there are several and all have the same one, or else "".
std::string SharedPathOf(const Findings& findings);

}  // namespace opcompat
