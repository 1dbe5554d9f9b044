#pragma once

#include "command.h"
#include "commands/models/model.h"

namespace opcompat {

// The flags that say how a model will be used, which `model` and `convert` share.
inline void DeclareModelOptions(Arguments& arguments, ModelRequest& request) {
  arguments.Option("--loader", "NAME", request.loader,
                   "python, session or serving (default: it must work with all three)");
  arguments.Option("--device", "NAME", request.device,
                   "cpu or gpu: fail if that machine cannot run it (default: say what it needs)");
  arguments.Repeated("--tags", "TAGS", request.tags,
                     "Judge only the meta graph with these tags, such as serve,gpu");
  arguments.Repeated("--with", "SOURCE", request.custom_ops,
                     "Add these custom ops to every runtime");
  arguments.Option("--like", "tf:VERSION", request.like,
                   "Take a plain list of ops to have this release's versions and behaviour");
  arguments.Option("--producer", "SOURCE", request.producer,
                   "The ops that the model was written with, for their defaults");
}

}  // namespace opcompat
