#pragma once

#include <string>
#include <vector>

#include "commands/result.h"
#include "commands/workspace.h"

namespace opcompat {

struct ModelRequest {
  std::string path{};
  // The runtimes that must be able to use it. With none, every bundled release is surveyed.
  std::vector<std::string> against{};
  // Sources of custom ops, which are added to every runtime.
  std::vector<std::string> custom_ops{};
  // If a runtime is a plain list of ops, it is assumed to have this release's GraphDef versions and
  // behaviour.
  std::string like{};
  // "python", "session" or "serving". If it is empty, the model must work with all three, or with
  // the loader of a named runtime.
  std::string loader{};
  // "cpu" or "gpu". If it is empty, the report says what the model needs.
  std::string device{};
  // The tags of the one meta graph to judge. Each item may hold several, separated by commas.
  std::vector<std::string> tags{};
  // The ops that the model was written with.
  std::string producer{};
  // If set, the model is written here without the default attrs that a runtime lacks, and that
  // copy is judged.
  std::string stripped_path{};
  // For a TFLite file: whether the app lacks the Flex delegate, and the custom ops that it
  // registers.
  bool forbids_flex = false;
  std::vector<std::string> lite_ops{};
};

// Says which runtimes can use a model, and why the others cannot.
CommandResult RunModel(Workspace& workspace, const ModelRequest& request);

}  // namespace opcompat
