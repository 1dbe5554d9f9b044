// Case files: what is read can be written, and reads back the same.

#include "kernels/case_file.h"

#include "fuzz_target.h"

namespace opcompat {

void FuzzCaseFile(std::string_view bytes) {
  std::vector<RecordedCase> cases;
  if (!Accepts([&] { cases = ParseCases(bytes, "f"); })) return;
  for (const RecordedCase& recorded : cases) {
    const std::string line = FormatCase(recorded);
    std::vector<RecordedCase> again;
    if (!Accepts([&] { again = ParseCases(line, "f"); })) continue;
    Require(FormatCase(again.at(0)) == line, "a case survives writing");
  }
}

}  // namespace opcompat
