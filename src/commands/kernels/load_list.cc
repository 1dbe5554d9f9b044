#include "commands/kernels/load_list.h"

#include "coverage/list_reader.h"

namespace opcompat {

SupportedOps LoadSupportedOps(Workspace& workspace, const ListRequest& request) {
  const TreePath place = workspace.sources().Locate(request.path);
  return {ReadSupportList(place.tree->Read({place.path}).front(), place.tree->Label(place.path),
                          request.column),
          workspace.config().names, request.version};
}

}  // namespace opcompat
