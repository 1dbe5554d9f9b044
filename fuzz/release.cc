// Release files. The input is tried as a whole file, and as a record in the text format, which is
// given a right checksum so that it gets past the first line.

#include "fuzz_target.h"
#include "pbtxt/text_reader.h"
#include "proto/release.pb.h"
#include "release/catalog.h"
#include "release/known_kernels.h"
#include "release/release_file.h"

namespace opcompat {

void FuzzRelease(std::string_view bytes) {
  Accepts([&] { ParseReleaseFile(bytes, "f"); });
  pb::ReleaseRecord record;
  if (!TryParseText(bytes, record)) return;
  Catalog catalog;
  Accepts([&] {
    const Release& release = *catalog.AddFile(ReleaseFileBytes(record), "f").release;
    for (const OpEntry& op : release.contents->AllOps().ops())
      Require(release.FindOp(op.name()) != nullptr, "each op is found by its name");
    for (const auto& [code, name] : LiteOpNames({&release})) release.lite.VersionsOf(code);
    ListKnownKernels(release, Device::kCpu);
  });
}

}  // namespace opcompat
