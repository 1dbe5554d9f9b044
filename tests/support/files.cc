#include "support/files.h"

#include <cstdlib>
#include <filesystem>

#include "base/file.h"
#include "base/text.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/text_reader.h"
#include "support/catch.h"

namespace opcompat {

std::string SourcePath(std::string_view relative) {
  return std::filesystem::path(OPCOMPAT_SOURCE_DIR) / relative;
}

std::string SharedPath(std::string_view relative) {
  return std::filesystem::path(OPCOMPAT_SOURCE_DIR).parent_path() / "shared" / relative;
}

Registry ParseRegistry(std::string_view text, const std::string& path) {
  return {path, OpListReader().Read(text, path)};
}

pb::OpDef ParseOp(std::string_view text) {
  pb::OpDef op;
  ParseText(text, "op", op);
  return op;
}

void CheckSnapshot(const std::string& actual, std::string_view relative) {
  const std::string path = SourcePath(relative);
  if (std::getenv("OPCOMPAT_UPDATE_SNAPSHOTS") != nullptr) WriteFileAtomically(path, actual);
  INFO("to accept a change to " << relative << ", run with OPCOMPAT_UPDATE_SNAPSHOTS=1");
  CHECK(actual == ReadFile(path));
}

}  // namespace opcompat
