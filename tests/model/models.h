#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.h"
#include "model/target.h"

// Builders of small graphs in text format, and summaries of what the judge says about them.
namespace opcompat {

// `value` is what stands inside `value { ... }`.
std::string Attr(std::string_view name, std::string_view value);
std::string TypeAttr(std::string_view dtype = "DT_FLOAT");

// The fields of a node called n, which reads the tensor x `inputs` times.
std::string NodeFields(std::string_view op, int inputs, std::string_view rest);
std::string NodeText(std::string_view op, int inputs = 0, std::string_view rest = "");
// The same node, with the Placeholder x that it reads. Its attr T is `dtype`.
std::string Applying(std::string_view op, int inputs, std::string_view rest = "",
                     std::string_view dtype = "DT_FLOAT");

// A library with a function of one node. `signature` has the fields that follow its name.
std::string Function(std::string_view name, std::string_view node_fields,
                     std::string_view signature = "");
std::string FuncAttr(std::string_view name, std::string_view function);
// A graph that calls F(x: `dtype`), a function of one node.
std::string Called(std::string_view node_fields, std::string_view dtype = "DT_FLOAT");

std::string Named(std::string_view name, std::string_view op, std::string_view rest);
// A Placeholder.
std::string Fed(std::string_view name, std::string_view dtype = "DT_FLOAT");
// y = Neg(`input`).
std::string Negating(std::string_view input);
// F(a: float) -> (r: `result`), whose one node is n = Neg(`input`); and a graph that calls it.
std::string FunctionOfNeg(std::string_view input, std::string_view returned,
                          std::string_view result);
std::string CallOfNeg(std::string_view input, std::string_view returned, std::string_view result);

// A SavedModel with the tag serve, whose one signature feeds x and fetches y. `rest` has more
// fields of its meta graph.
std::string Serving(std::string_view graph, std::string_view rest = "");

struct Deployment {
  std::string against = "tf:2.19";
  std::optional<Loader> loader{};
  std::optional<Device> device{};
};

// Returns "<effect> <rule>" for each fault, joined by commas.
std::string Effects(const Model& model, const Deployment& deployment = {});
std::string Effects(const std::string& text, const Deployment& deployment = {});

// Returns the loaders that cannot use the model, such as "session and serving".
std::string StoppedLoaders(const std::string& text, const Deployment& deployment = {});

// Returns whether the graph loads on 2.19, then "op: problem" for each fault.
std::string ProblemsOf(const std::string& graph);

// Each line is read on its own, so each may have a library.
ModelFile GraphFile(std::string_view text);

std::string BinaryOf(std::string_view text);

}  // namespace opcompat
