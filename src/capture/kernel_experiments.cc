// A row of data/capture/kernels.tsv describes a node that runs everywhere, for each of its ops:
//   inputs    T[2,2] is zeros of the node's dtype, and float[4] zeros of float. {1,0} is an int32
//             vector, and 0 an int32 scalar.
//   attrs     Attrs other than T, written as in REGISTER_OP and separated by semicolons.
//   features  What to try one at a time: more attrs, or "grouped", which doubles the channels of
//             the first input. "grouped with ATTR" also sets that attr.
// Each node is also tried in other dtypes.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/installation.h"
#include "base/text.h"
#include "base/tsv.h"
#include "capture/probe.h"
#include "extract/registration/op_spec.h"
#include "registry/dtype.h"
#include "registry/kernel_index.h"

namespace opcompat {
namespace {

constexpr std::array kOtherProbedDtypes{pb::DT_HALF, pb::DT_BFLOAT16, pb::DT_DOUBLE};

std::vector<std::string_view> ItemsOfCell(std::string_view cell) {
  std::vector<std::string_view> items;
  if (cell == "-") return items;
  for (const std::string_view item : Split(cell, ';')) items.push_back(Trim(item));
  return items;
}

pb::TensorProto ProbeInput(std::string_view text, pb::DataType dtype) {
  const std::size_t open = text.find_first_of("[{");
  const bool is_scalar = open == std::string_view::npos;
  std::vector<int> numbers;
  for (const std::string_view number :
       Split(is_scalar ? text : text.substr(open + 1, text.size() - open - 2), ','))
    numbers.push_back(ParseInteger<int>(number).value());
  pb::TensorProto tensor;
  pb::TensorShapeProto& shape = *tensor.mutable_tensor_shape();
  if (text.ends_with(']')) {
    tensor.set_dtype(text.starts_with('T') ? dtype
                                           : DtypeFromShortName(text.substr(0, open)).value());
    for (const int size : numbers) shape.add_dim()->set_size(size);
    return tensor;
  }
  tensor.set_dtype(pb::DT_INT32);
  tensor.mutable_int_val()->Assign(numbers.begin(), numbers.end());
  if (!is_scalar) shape.add_dim()->set_size(tensor.int_val_size());
  return tensor;
}

// The node under test comes after its inputs.
pb::GraphDef KernelProbe(const std::string& op, const TsvRow& row, pb::DataType dtype) {
  pb::GraphDef graph;
  pb::NodeDef node;
  node.set_name(std::string(kFetchedNode));
  node.set_op(op);
  for (const std::string_view input : Split(row.at("inputs"), ' ')) {
    pb::NodeDef& constant = *graph.add_node();
    constant.set_name(fmt::format("x{}", graph.node_size()));
    constant.set_op("Const");
    const pb::TensorProto value = ProbeInput(input, dtype);
    ProbeAttr(constant, "dtype").set_type(value.dtype());
    *ProbeAttr(constant, "value").mutable_tensor() = value;
    node.add_input(constant.name());
  }
  ProbeAttr(node, "T").set_type(dtype);
  for (const std::string_view spec : ItemsOfCell(row.at("attrs"))) {
    const pb::AttrDef attr = ParseAttrSpec(spec, {}).def;
    ProbeAttr(node, attr.name()) = attr.default_value();
  }
  *graph.add_node() = node;
  return graph;
}

// Gives the probe the feature, and returns its description.
pb::KernelCheck AddFeature(std::string_view feature, pb::GraphDef& probe) {
  pb::KernelCheck check;
  const auto set_attr = [&](std::string_view spec) {
    pb::AttrDef attr = ParseAttrSpec(spec, {}).def;
    ProbeAttr(*probe.mutable_node()->rbegin(), attr.name()) = attr.default_value();
    return attr;
  };
  constexpr std::string_view kGroupedWith = "grouped with ";
  if (feature.starts_with(kGroupedWith)) set_attr(feature.substr(kGroupedWith.size()));
  if (feature.starts_with("grouped")) {
    auto& shape =
        *ProbeAttr(*probe.mutable_node(0), "value").mutable_tensor()->mutable_tensor_shape();
    auto& channels = *shape.mutable_dim()->rbegin();
    channels.set_size(2 * channels.size());
    check.set_feature(pb::KernelCheck::GROUPED);
    return check;
  }
  const pb::AttrDef attr = set_attr(feature);
  check.set_feature(attr.type() == "string" ? pb::KernelCheck::STRING : pb::KernelCheck::DILATED);
  check.set_attr(attr.name());
  check.set_value(attr.default_value().s());
  return check;
}

bool ListsCpuKernelFor(const pb::KernelCheck& check, const pb::ReleaseRecord& record) {
  return std::ranges::any_of(record.kernel(), [&](const pb::KernelDef& kernel) {
    return kernel.op() == check.op() && IsKernelForDevice(kernel, "CPU") &&
           KernelTakes(kernel, check.attr(), DtypeFromShortName(check.value()).value());
  });
}

bool DeclaresAttrOf(const pb::KernelCheck& check, const pb::ReleaseRecord& record) {
  const auto op = std::ranges::find(record.op(), check.op(), &pb::OpDef::name);
  return op != record.op().end() &&
         (check.attr().empty() || FindAttr(*op, check.attr()) != nullptr);
}

// The first outcome is that of the plain node. Unless it runs, the others show nothing.
void ConcludeKernel(const std::vector<pb::KernelCheck>& checks,
                    const std::vector<ProbeOutcome>& outcomes, pb::ReleaseRecord& record) {
  for (std::size_t index = 0; index < checks.size(); ++index) {
    pb::KernelCheck check = checks[index];
    const ProbeOutcome& outcome = outcomes[index + 1];
    if (!DeclaresAttrOf(check, record)) continue;
    // A shape function may refuse grouped convolution before the kernel can.
    const bool is_refused = check.feature() == pb::KernelCheck::GROUPED
                                ? outcome.fails()
                                : outcome.kind == ProbeOutcome::Kind::kRunFails;
    if (outcomes[0].passes() && (is_refused || outcome.passes())) check.set_runs(!is_refused);
    // The list of kernels answers for a dtype, except where a listed kernel does not run.
    if (check.feature() == pb::KernelCheck::DTYPE &&
        !(check.has_runs() && is_refused && ListsCpuKernelFor(check, record)))
      continue;
    *record.mutable_facts()->mutable_behaviour()->add_kernel_check() = check;
  }
}

Experiment KernelExperiment(const std::string& op, const TsvRow& row) {
  const pb::GraphDef plain = KernelProbe(op, row, pb::DT_FLOAT);
  std::vector<pb::GraphDef> probes{plain};
  std::vector<pb::KernelCheck> checks;
  for (const std::string_view feature : ItemsOfCell(row.at("features")))
    checks.push_back(AddFeature(feature, probes.emplace_back(plain)));
  for (const pb::DataType dtype : kOtherProbedDtypes) {
    probes.push_back(KernelProbe(op, row, dtype));
    pb::KernelCheck& check = checks.emplace_back();
    check.set_feature(pb::KernelCheck::DTYPE);
    check.set_attr("T");
    check.set_value(DtypeShortName(dtype));
  }
  for (pb::KernelCheck& check : checks) check.set_op(op);
  return {probes, [checks](const auto& outcomes, pb::ReleaseRecord& record) {
            ConcludeKernel(checks, outcomes, record);
          }};
}

}  // namespace

std::vector<Experiment> KernelExperiments() {
  std::vector<Experiment> experiments;
  for (const TsvRow& row :
       ReadTsv(BundledFile("capture/kernels.tsv"), {"ops", "inputs", "attrs", "features"})) {
    for (const std::string_view op : Split(row.at("ops"), ' '))
      experiments.push_back(KernelExperiment(std::string(op), row));
  }
  return experiments;
}

}  // namespace opcompat
