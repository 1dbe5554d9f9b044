#include <algorithm>
#include <cstring>
#include <filesystem>
#include <limits>
#include <random>
#include <set>

#include "kernels/case_file.h"
#include "kernels/kernels.h"
#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::vector<RecordedCase> AllVectors() {
  std::vector<RecordedCase> all;
  for (const auto& file : std::filesystem::directory_iterator(SharedPath("kernels/vectors"))) {
    for (RecordedCase& recorded : ReadCases(file.path())) all.push_back(std::move(recorded));
  }
  return all;
}

bool Allows(const PartialShape& inferred, const Shape& actual) {
  if (!inferred.dims) return true;
  return std::equal(actual.begin(), actual.end(), inferred.dims->begin(), inferred.dims->end(),
                    [](auto size, auto known) { return known == size || known == kUnknownSize; });
}

// Forgets each input's value, each of its sizes, or its rank, as the digits of `choice` say.
std::vector<PartialInput> Forget(const std::vector<Tensor>& inputs, unsigned choice) {
  std::vector<PartialInput> known;
  for (const Tensor& input : inputs) {
    const unsigned kind = choice % 5;
    choice /= 5;
    known.push_back({{input.shape}, kind == 0 ? &input : nullptr});
    for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
      if (kind == 2 + axis % 2) (*known.back().shape.dims)[axis] = kUnknownSize;
    }
    if (kind == 4) known.back().shape.dims.reset();
  }
  return known;
}

TEST_CASE("shapes inferred from less knowledge still allow every recorded result") {
  SKIP_WITHOUT_SHARED();
  unsigned choice = 0;
  for (const RecordedCase& recorded : AllVectors()) {
    if (recorded.error) continue;
    const OpCall call = CallOf(recorded, BundledOp(recorded.op));
    for (int round = 0; round < 8; ++round) {
      CAPTURE(ToString(recorded.location), choice);
      const std::vector<PartialShape> shapes = InferShapes(call.node, Forget(call.inputs, choice));
      choice += 37;
      CHECK(std::equal(shapes.begin(), shapes.end(), recorded.outputs.begin(),
                       recorded.outputs.end(), [](const PartialShape& shape, const Tensor& output) {
                         return Allows(shape, output.shape);
                       }));
    }
  }
}

// Gives one integer of an input or an attr an extreme value, or one input another shape.
void Disturb(OpCall& call, std::mt19937_64& random) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  const std::vector<std::int64_t> values{0,  1,          2,     3,         -1,
                                         -2, 0x7fffffff, kMost, kMost / 2, -kMost - 1};
  const std::int64_t value = values[random() % values.size()];
  Tensor& input = call.inputs[random() % call.inputs.size()];
  pb::AttrValue& attr =
      std::next(call.node.attrs.begin(), static_cast<int>(random() % call.node.attrs.size()))
          ->second;
  if (attr.has_i()) {
    attr.set_i(value);
  } else if (attr.list().i_size() > 0) {
    attr.mutable_list()->set_i(static_cast<int>(random() % attr.list().i_size()), value);
  } else if (IsPlainInteger(input.dtype) && input.size() > 0 && random() % 4 != 0) {
    const std::size_t size = ElementSize(input.dtype);
    std::memcpy(&input.bytes[random() % input.size() * size], &value, size);
  } else {
    Shape shape = input.shape;
    if (random() % 3 == 0) shape.resize(random() % 5, 1);
    if (!shape.empty()) shape[random() % shape.size()] = static_cast<std::int64_t>(random() % 3);
    input = Tensor::Zeros(input.dtype, shape);
  }
}

TEST_CASE("a disturbed call gives well-formed outputs or one of our errors") {
  SKIP_WITHOUT_SHARED();
  std::mt19937_64 random(1);
  for (const RecordedCase& recorded : AllVectors()) {
    for (int round = 0; round < 10 && !recorded.attrs.empty(); ++round) {
      CAPTURE(ToString(recorded.location), round);
      OpCall call = CallOf(recorded, BundledOp(recorded.op));
      for (int i = 0; i <= round % 2; ++i) Disturb(call, random);
      std::vector<Tensor> outputs;
      try {
        outputs = RunKernel(call);
      } catch (const Error&) {
        continue;
      }
      std::vector<pb::DataType> dtypes;
      for (const Tensor& output : outputs) {
        CHECK_NOTHROW(output.CheckWellFormed());
        dtypes.push_back(output.dtype);
      }
      CHECK(dtypes == call.node.OutputDtypes());
    }
  }
}

TEST_CASE("every testable op has a kernel") {
  SKIP_WITHOUT_SHARED();
  for (const TsvRow& row : ReadTsv(SharedPath("kernels/seed-ops.tsv"))) {
    if (row.at("testable") != "yes") continue;
    CHECK(FindKernel(row.at("op")) != nullptr);
  }
}

}  // namespace
}  // namespace opcompat
