#pragma once

#include <map>
#include <set>
#include <string>

#include "convert/plan/node_change.h"

namespace opcompat {

// The ops of a graph's nodes, each with the attrs that those nodes have.
using OpsInUse = std::map<std::string, std::set<std::string>, std::less<>>;

// Turns the plan of one body into edits of the file, and adds the body's new ops to `in_use`.
void EditBody(const Body& body, const BodyPlan& plan, FileEdits& edits, OpsInUse& in_use);

// Removes each attr of that name from a node or a function.
void DropAttr(std::string_view message, int attr_field, std::string_view name, FileEdits& edits);

}  // namespace opcompat
