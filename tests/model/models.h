#pragma once

#include <string>
#include <string_view>

#include "graph/graph.h"

// Builders of small graphs in text format.
namespace opcompat {

// `value` is what stands inside `value { ... }`.
std::string Attr(std::string_view name, std::string_view value);
std::string TypeAttr(std::string_view dtype = "DT_FLOAT");

// The fields of a node with `inputs` inputs.
std::string NodeFields(std::string_view op, int inputs, std::string_view rest);
std::string NodeText(std::string_view op, int inputs = 0, std::string_view rest = "");

// A library with a function of one node. `signature` has the fields that follow its name.
std::string Function(std::string_view name, std::string_view node_fields,
                     std::string_view signature = "");
std::string FuncAttr(std::string_view name, std::string_view function);

std::string Named(std::string_view name, std::string_view op, std::string_view rest);
// A Placeholder.
std::string Fed(std::string_view name, std::string_view dtype = "DT_FLOAT");
// y = Neg(`input`).
std::string Negating(std::string_view input);
// F(a: float) -> (r: `result`), whose one node is n = Neg(`input`); and a graph that calls it.
std::string FunctionOfNeg(std::string_view input, std::string_view returned,
                          std::string_view result);
std::string CallOfNeg(std::string_view input, std::string_view returned, std::string_view result);

// Returns whether the graph loads on 2.19, then "op: problem" for each fault.
std::string ProblemsOf(const std::string& graph);

// Each line is read on its own, so each may have a library.
ModelFile GraphFile(std::string_view text);

std::string BinaryOf(std::string_view text);

}  // namespace opcompat
