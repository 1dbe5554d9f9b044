// The gate on TensorFlow's own commits. OPCOMPAT_TEST_ALL_COMMITS=1 takes all of them.

#include <algorithm>
#include <cstdlib>
#include <random>

#include "project.h"

namespace opcompat {
namespace {

class TensorFlowCheckout : public TempFolder {
 public:
  TensorFlowCheckout() {
    RunGit({"clone", "-q", "--no-checkout", TensorFlowCommits(), "."}, path());
  }

  void MoveTo(const std::string& revision) const { RunGit({"checkout", "-q", revision}, path()); }

  nlohmann::json Check(const std::string& flag, const std::string& value) const {
    return RunForJson({"check", flag, value}, path());
  }
};

// Every commit with a fault, and a seeded sample of the others.
std::vector<TsvRow> ChooseCommits() {
  std::vector<TsvRow> rows = ReadTsv(SharedPath("history/commits.tsv"));
  if (std::getenv("OPCOMPAT_TEST_ALL_COMMITS") != nullptr) return rows;
  std::mt19937 random(6);
  std::erase_if(rows, [&](const TsvRow& row) {
    return row.at("breaking_ops") == "-" && row.at("rewritten_ops") == "-" && random() % 10 != 0;
  });
  return rows;
}

}  // namespace

TEST_CASE("base and patch checks find exactly the faults of TensorFlow's commits") {
  SKIP_WITHOUT_SHARED();
  const TensorFlowCheckout checkout;
  for (const TsvRow& row : ChooseCommits()) {
    const std::string& tag = row.at("tag");
    INFO(tag);
    checkout.MoveTo(tag);
    const nlohmann::json report = checkout.Check("--base", tag + "^");
    CHECK(OpsWithErrors(report, true) == OpsInCell(row.at("rewritten_ops")));
    CHECK(OpsWithErrors(report, false) == OpsInCell(row.at("breaking_ops")));

    if (RunGit({"diff", "--name-only", tag + "^", tag, "--", kTensorFlowOps}, checkout.path())
            .empty())
      continue;
    const std::string patch =
        checkout.Write("change.patch", RunGit({"diff", tag + "^", tag}, checkout.path()));
    CHECK(FindingKeys(checkout.Check("--patch", patch)) == FindingKeys(report));
    checkout.MoveTo(tag + "^");
    CHECK(FindingKeys(checkout.Check("--patch", patch)) == FindingKeys(report));
  }
}

TEST_CASE("the sample patches give what really changed on either side of them") {
  SKIP_WITHOUT_SHARED();
  const TensorFlowCheckout checkout;
  for (const std::string side : {"", "^"}) {
    checkout.MoveTo("c-a1e0ac4b62" + side);
    CHECK(DtypeAndOpChanges(
              checkout.Check("--patch", SharedPath("samples/half-and-bfloat16.patch"))) ==
          HalfAndBfloat16Changes());
    checkout.MoveTo("c-fc0150a773" + side);
    CHECK(
        FindingKeys(checkout.Check("--patch", SharedPath("samples/multi-device-iterator.patch"))) ==
        MultiDeviceIteratorChanges());
  }
}

TEST_CASE("the sample patches alone claim nothing false") {
  SKIP_WITHOUT_SHARED();
  const auto findings_of = [](const std::string& name) {
    const TempFolder empty;
    const ProcessResult result = RunOpcompat(
        {"check", "--patch", SharedPath("samples/" + name), "--format", "json"}, empty.path());
    CHECK(result.status == 2);
    return nlohmann::json::parse(result.output);
  };
  // The context lines do not name the entry before the first, which may be of the same op.
  Names expected = MultiDeviceIteratorChanges();
  expected.erase("info op-added MultiDeviceIterator");
  expected.insert("info history-entry-added MultiDeviceIterator");
  CHECK(FindingKeys(findings_of("multi-device-iterator.patch")) == expected);

  const nlohmann::json report = findings_of("half-and-bfloat16.patch");
  CHECK(report["summary"]["errors"] == 0);
  CHECK(std::ranges::includes(HalfAndBfloat16Changes(), DtypeAndOpChanges(report)));
}

}  // namespace opcompat
