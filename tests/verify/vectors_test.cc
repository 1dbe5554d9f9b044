#include <filesystem>

#include "kernels/judge/judge.h"
#include "support/catch.h"
#include "verify/fixtures.h"
#include "verify/recorded.h"

// Results recorded from TensorFlow 2.19.1, compared with our kernels and with the judge.
namespace opcompat {
namespace {

std::vector<RecordedCase> TensorFlowVectors() {
  std::vector<RecordedCase> all;
  for (const auto& file : std::filesystem::directory_iterator(SharedPath("kernels/vectors"))) {
    for (RecordedCase& recorded : ReadCases(file.path())) all.push_back(std::move(recorded));
  }
  return all;
}

void CheckPasses(const RecordedCase& recorded, Backend& backend) {
  const Cell cell = ReplayOn(backend, {recorded}, BundledOps()).verification.cells.at(0);
  CAPTURE(ToString(recorded.location), recorded.op, cell.reason);
  CHECK(cell.status == CellStatus::kPass);
}

TEST_CASE("the reference kernels match every result recorded from TensorFlow") {
  SKIP_WITHOUT_SHARED();
  const std::vector<RecordedCase> cases = TensorFlowVectors();
  CHECK(cases.size() > 3000);
  ReferenceBackend kernels;
  for (const RecordedCase& recorded : cases) CheckPasses(recorded, kernels);
}

TEST_CASE("the judge matches every result recorded from TensorFlow") {
  SKIP_WITHOUT_SHARED();
  std::size_t elements = 0, unanswered = 0;
  for (const RecordedCase& recorded : TensorFlowVectors()) {
    const judge::Expectation expectation =
        judge::Judge(recorded.op, CallOf(recorded, *BundledOps().Get(recorded.op).def));
    CAPTURE(ToString(recorded.location), expectation.reason);
    CHECK((expectation.kind == judge::Expectation::Kind::kOutputs) == !recorded.error);
    if (recorded.error) continue;
    Outcome judged;
    for (judge::Array output : expectation.outputs) {
      const judge::Array theirs = judge::ArrayOf(recorded.outputs.at(judged.outputs.size()));
      for (std::size_t n = 0; n < output.elements.size() && output.shape == theirs.shape; ++n) {
        ++elements;
        if (output.elements[n].IsSpecified()) continue;
        ++unanswered;
        output.elements[n] = theirs.elements[n];
      }
      judged.outputs.push_back(judge::TensorOf(output));
    }
    PlantedBackend backend([&](const OpCall&, const auto&) { return judged; });
    CheckPasses(recorded, backend);
  }
  CHECK(elements > 20000);
  CHECK(unanswered < elements / 100);
}

}  // namespace
}  // namespace opcompat
