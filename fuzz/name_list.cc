// Converters' lists: X-macros, plain names, Markdown and CSV.

#include "coverage/list_reader.h"
#include "coverage/list_versions.h"
#include "fuzz_target.h"

namespace opcompat {

void FuzzNameList(std::string_view bytes) {
  for (const char* path : {"f", "f.md", "f.csv"}) {
    Accepts([&] {
      const NameList list = ReadSupportList(bytes, path);
      Require(list.size() > 0, "a list has a name");
      for (const NameList::Section& section : list.sections) {
        for (const NameList::Entry& entry : section.entries) VersionSet::Parse(entry.versions);
      }
    });
  }
}

}  // namespace opcompat
