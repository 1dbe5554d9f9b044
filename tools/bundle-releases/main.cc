// bundle-releases OUT RELEASE...: packs release files into the ReleaseBundle OUT.

#include <algorithm>
#include <cstdio>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "pbtxt/text_writer.h"
#include "release/bundle.h"
#include "release/release_file.h"
#include "release/version.h"

int main(int argc, char** argv) try {
  using namespace opcompat;
  if (argc < 3) throw Error("usage: bundle-releases OUT RELEASE...");
  std::vector<pb::ReleaseRecord> records;
  for (int index = 2; index < argc; ++index)
    records.push_back(ParseReleaseFile(ReadFile(argv[index]), argv[index]));
  std::ranges::sort(records, {}, [](const pb::ReleaseRecord& record) {
    return ParseVersion(record.facts().version());
  });
  WriteFileAtomically(argv[1], ToBinary(PackReleases(records)));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
