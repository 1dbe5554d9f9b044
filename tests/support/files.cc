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

std::vector<Row> ReadTable(const std::string& path) {
  const std::string text = ReadFile(path);
  const std::vector<std::string_view> lines = Split(text, '\n');
  const std::vector<std::string_view> names = Split(lines.at(0), '\t');
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::vector<std::string_view> cells = Split(lines[index + 1], '\t');
    cells.resize(names.size());
    for (std::size_t column = 0; column < names.size(); ++column) {
      rows[index].emplace(names[column], cells[column]);
    }
  }
  return rows;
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
