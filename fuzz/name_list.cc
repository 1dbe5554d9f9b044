// Converters' lists: X-macros, plain names, Markdown and CSV.

#include "coverage/list_reader.h"
#include "fuzz_target.h"

namespace opcompat {

void FuzzNameList(std::string_view bytes) {
  for (const char* path : {"f", "f.md", "f.csv"}) {
    Accepts([&] { Require(ReadSupportList(bytes, path).size() > 0, "a list has a name"); });
  }
}

}  // namespace opcompat
