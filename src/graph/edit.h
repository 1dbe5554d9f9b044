#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace opcompat {

// A change to one message or string of a model's file.
struct ModelEdit {
  // The content of one field, at any depth, as a view into the file: a Node's or a Body's `bytes`,
  // an input's `text`, or the result of AttrEntryBytes.
  std::string_view part{};
  // What takes its place. None removes the field, and several repeat it, which is how nodes are
  // added.
  std::vector<std::string> replacements{};
};

// New fields for one message of a model's file, such as the first node of a function.
struct ModelAddition {
  // A Node's, a Body's or a Graph's `bytes`, or any other message, as a view into the file.
  std::string_view message{};
  // In the wire format, with their tags. They go after the message's other fields.
  std::string fields{};
};

// Returns the model's file with the changes made; ReadModel gives the new graph. No other byte
// changes, except for the lengths of the enclosing messages, so unknown fields are kept. No change
// may lie in the part of an edit. The file is copied only if it grows by much.
ModelFile ApplyEdits(Model model, std::vector<ModelEdit> edits,
                     std::vector<ModelAddition> additions = {});

}  // namespace opcompat
