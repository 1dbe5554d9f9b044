#pragma once

#include <string_view>
#include <vector>

#include "graph/graph.h"
#include "release/fact.h"
#include "release/version.h"

// The fields of a model's file that an old release does not skip, but fails on.
namespace opcompat {

// One such field, with its occurrences in one graph.
struct NewerField {
  std::string_view name{};
  // Two measured releases, from the sources in their Python packages.
  VersionNumber last_without{}, first_with{};
  // False if leaving it out can change what the graph does.
  bool is_hint = true;
  // Views of the file. One may lie inside that of another field.
  std::vector<std::string_view> payloads{};

  Support IsKnownTo(VersionNumber release) const;
};

// A parser of text refuses any field that it does not know. Returns none unless the model reaches
// a runtime as text.
std::vector<NewerField> FindNewerTextFields(const Model& model, const Graph& graph);

// Python's loader decodes the arguments and the results that were saved with each function. Returns
// the newer kinds of value among them, or none for a text file, whose values are not read.
std::vector<NewerField> FindNewerSavedValues(const Model& model, const Graph& graph);

}  // namespace opcompat
