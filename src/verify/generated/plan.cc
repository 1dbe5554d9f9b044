#include "verify/generated/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/text.h"
#include "kernels/judge/judge.h"
#include "kernels/kernels.h"
#include "registry/dtype.h"
#include "registry/kernel_rules.h"
#include "registry/op_def.h"
#include "verify/rules.h"

namespace opcompat {
namespace {

using Dtypes = std::vector<pb::DataType>;

// A type attr, and the dtypes with which the op can be run.
struct TypeChoice {
  const pb::AttrDef* attr = nullptr;
  Dtypes runnable{};
  // The index of each selected dtype's cell.
  std::map<pb::DataType, std::size_t> cells{};

  pb::DataType Usual() const {
    for (const pb::DataType dtype : {attr->default_value().type(), pb::DT_FLOAT, pb::DT_INT32}) {
      if (std::ranges::count(runnable, dtype) > 0) return dtype;
    }
    return runnable.front();
  }
  bool HoldsData() const {
    return std::ranges::any_of(runnable, [](pb::DataType dtype) { return !IsPlainInteger(dtype); });
  }
};

class Planner {
 public:
  Planner(const OpEntry& op, const Backend& backend, const VerifyOptions& options)
      : op_(op), backend_(backend), options_(options), as_reference_(op.def), plan_{.op = &op} {
    const std::string reference = options.ReferenceOf(op.name());
    if (judge::Knows(reference)) plan_.reference = reference;
    if (reference == op.name()) return;
    auto renamed = std::make_shared<pb::OpDef>(*op.def);
    renamed->set_name(reference);
    as_reference_ = renamed;
  }

  Plan Run() && {
    if (!IsAnySelected()) return std::move(plan_);
    for (const pb::AttrDef& attr : op_.def->attr()) {
      if (IsTypeAttr(attr)) choices_.push_back(PlanAttr(attr));
    }
    if (choices_.empty()) {
      AddUntypedCell();
    } else if (std::ranges::any_of(choices_,
                                   [](auto& choice) { return choice.runnable.empty(); })) {
      // No call can be made, and the cells say so.
    } else if (choices_.size() == 2 && choices_[0].HoldsData() && choices_[1].HoldsData()) {
      AddPairs();
    } else {
      AddVariations();
    }
    std::erase_if(plan_.jobs, [](const Job& job) { return job.cells.empty(); });
    if (ReportsMissingKernels() && !backend_.MayHaveKernel(op_.name(), "", pb::DT_INVALID)) {
      ReportMissing("", {}, fmt::format("has no {} kernel at all", options_.device)).severity =
          Severity::kInfo;
    }
    return std::move(plan_);
  }

 private:
  std::vector<Cell>& Cells() { return plan_.verification.cells; }

  // No op is expected to compile in every dtype, and the graph mode would only repeat the plain
  // one.
  bool ReportsMissingKernels() const {
    return options_.mode != Mode::kXla && options_.mode != Mode::kGraph;
  }

  bool IsSelected(const pb::AttrDef* attr, pb::DataType dtype) const {
    return !options_.selection || options_.selection(op_, attr, dtype);
  }

  bool IsAnySelected() const {
    bool is_typed = false;
    for (const pb::AttrDef& attr : op_.def->attr()) {
      if (!IsTypeAttr(attr)) continue;
      is_typed = true;
      for (const pb::DataType dtype : AllowedDtypes(attr)) {
        if (IsSelected(&attr, dtype)) return true;
      }
    }
    return !is_typed && IsSelected(nullptr, FirstFixedDtype(*op_.def));
  }

  // As it stands if no job runs for it.
  Cell FirstCell(const std::string& attr, pb::DataType dtype, const DtypeSupport& support) const {
    Cell cell{.op = op_.name(), .attr = attr, .dtype = dtype, .reason = support.reason};
    if (!backend_.MayHaveKernel(op_.name(), attr, dtype)) {
      cell.status = CellStatus::kNoKernel;
      cell.reason = fmt::format("no {} kernel is registered",
                                options_.mode == Mode::kXla ? "XLA" : options_.device);
    } else if (support.status == DtypeSupport::Status::kRuns) {
      cell.reason = "no dtype of another type attr can be run";
    }
    return cell;
  }

  DtypeSupport SupportFor(const std::string& attr, pb::DataType dtype) const {
    if (plan_.reference.empty()) {
      return {DtypeSupport::Status::kNoKernel,
              op_.def->is_stateful() ? "the op is stateful, so its inputs do not decide its result"
                                     : "the op has no reference kernel"};
    }
    return attr.empty() ? DtypeSupport{} : FindDtypeSupport(*as_reference_, attr, dtype);
  }

  TypeChoice PlanAttr(const pb::AttrDef& attr) {
    TypeChoice choice{.attr = &attr};
    const bool is_listed = attr.allowed_values().list().type_size() > 0;
    Dtypes missing;
    // By whether they are new, and by reason.
    std::map<std::pair<bool, std::string>, Dtypes> undefined;
    for (const pb::DataType dtype : AllowedDtypes(attr)) {
      const DtypeSupport support = SupportFor(attr.name(), dtype);
      const bool has_kernel = backend_.MayHaveKernel(op_.name(), attr.name(), dtype);
      if (has_kernel && support.status == DtypeSupport::Status::kRuns)
        choice.runnable.push_back(dtype);
      if (!IsSelected(&attr, dtype)) continue;
      choice.cells[dtype] = Cells().size();
      Cells().push_back(FirstCell(attr.name(), dtype, support));
      if (is_listed && support.status == DtypeSupport::Status::kUndefined) {
        const bool is_new = options_.before != nullptr &&
                            IsDtypeNew(*options_.before, op_.name(), attr.name(), dtype);
        undefined[{is_new, support.reason}].push_back(dtype);
      } else if (is_listed && !has_kernel &&
                 backend_.MayHaveKernel(op_.name(), "", pb::DT_INVALID)) {
        missing.push_back(dtype);
      }
    }
    for (const auto& [key, dtypes] : undefined) {
      ReportUndefined(attr.name(), dtypes, key.first, key.second);
    }
    if (ReportsMissingKernels()) ReportMissingDtypes(attr.name(), missing);
    return choice;
  }

  Finding& Report(const Rule& rule, const std::string& attr, const Dtypes& dtypes,
                  std::string message) {
    Finding& finding = plan_.verification.findings.emplace_back(
        MakeFinding(rule, op_.name(), attr, std::move(message), op_.LocationOf(attr)));
    for (const pb::DataType dtype : dtypes) finding.values.push_back(DtypeName(dtype));
    return finding;
  }

  void ReportUndefined(const std::string& attr, const Dtypes& dtypes, bool is_new,
                       const std::string& reason) {
    Finding& finding = Report(kDtypeUndefined, attr, dtypes,
                              fmt::format("{} {}allows {}, but {}", attr, is_new ? "now " : "",
                                          DescribeDtypes(dtypes), reason));
    finding.preexisting = std::ranges::all_of(
        dtypes, [&](pb::DataType dtype) { return BaselineAllows(attr, dtype); });
    if (is_new) return;
    finding.severity = Severity::kWarning;
    finding.cause = "the op allows dtypes in which it is not defined";
    finding.fix = "Remove the dtype if no release has it yet; otherwise register no kernel for it.";
  }

  bool BaselineAllows(const std::string& attr, pb::DataType dtype) const {
    const pb::OpDef* op =
        options_.baseline != nullptr ? options_.baseline->FindOp(op_.name()) : nullptr;
    const pb::AttrDef* earlier = op != nullptr ? FindAttr(*op, attr) : nullptr;
    return earlier != nullptr && std::ranges::count(AllowedDtypes(*earlier), dtype) > 0;
  }

  bool BaselineLacks(const std::string& attr, pb::DataType dtype) const {
    return options_.baseline != nullptr && options_.baseline->FindOp(op_.name()) != nullptr &&
           !options_.baseline->MayHaveKernel(op_.name(), attr, dtype);
  }

  Finding& ReportMissing(const std::string& attr, const Dtypes& dtypes, std::string message) {
    Finding& finding = Report(kKernelMissing, attr, dtypes, std::move(message));
    finding.cause = "no kernel for some or all of the declared dtypes";
    finding.preexisting = BaselineLacks(attr, dtypes.empty() ? pb::DT_INVALID : dtypes.front());
    return finding;
  }

  void ReportMissingDtypes(const std::string& attr, const Dtypes& missing) {
    for (const bool is_preexisting : {false, true}) {
      Dtypes dtypes = missing;
      std::erase_if(dtypes,
                    [&](auto dtype) { return BaselineLacks(attr, dtype) != is_preexisting; });
      if (dtypes.empty()) continue;
      ReportMissing(attr, dtypes,
                    fmt::format("{} allows {}, with no {} kernel", attr, DescribeDtypes(dtypes),
                                options_.device));
    }
  }

  void AddUntypedCell() {
    const pb::DataType dtype = FirstFixedDtype(*op_.def);
    Cells().push_back(FirstCell("", dtype, SupportFor("", dtype)));
    if (plan_.reference.empty() || Cells().back().status == CellStatus::kNoKernel) return;
    AddJob(DtypeShortName(dtype), dtype, {}).cells = {0};
  }

  // `dtypes` has one for each choice. The job speaks for `only` that choice, or else for all.
  Job& AddJob(std::string label, pb::DataType named, const Dtypes& dtypes,
              std::optional<std::size_t> only = {}) {
    Job& job = plan_.jobs.emplace_back();
    job.label = std::move(label);
    job.dtype = named;
    job.node.op = op_.def.get();
    for (std::size_t n = 0; n < choices_.size(); ++n) {
      job.node.attrs[choices_[n].attr->name()] = TypeAttr(dtypes[n]);
      const auto cell = choices_[n].cells.find(dtypes[n]);
      if (cell != choices_[n].cells.end() && only.value_or(n) == n) {
        job.cells.push_back(cell->second);
      }
    }
    return job;
  }

  void AddPairs() {
    for (const pb::DataType first : choices_[0].runnable) {
      for (const pb::DataType second : choices_[1].runnable) {
        AddJob(fmt::format("({}, {})", DtypeShortName(first), DtypeShortName(second)), first,
               {first, second});
      }
    }
  }

  void AddVariations() {
    Dtypes usual;
    for (const TypeChoice& choice : choices_) usual.push_back(choice.Usual());
    const auto with_data = std::ranges::find_if(choices_, &TypeChoice::HoldsData);
    const std::size_t primary = with_data != choices_.end() ? with_data - choices_.begin() : 0;
    AddJob(DtypeShortName(usual[primary]), usual[primary], usual).is_base = true;
    for (std::size_t n = 0; n < choices_.size(); ++n) {
      for (const pb::DataType dtype : choices_[n].runnable) {
        if (dtype == usual[n]) continue;
        Dtypes dtypes = usual;
        dtypes[n] = dtype;
        const std::string prefix = n == primary ? "" : choices_[n].attr->name() + " = ";
        AddJob(prefix + DtypeShortName(dtype), dtype, dtypes, n).is_secondary = n != primary;
      }
    }
    AddAllAlike(usual, primary);
  }

  // An op with several attrs for its data, such as a product's operands and result, may have
  // kernels only where they are all the same.
  void AddAllAlike(const Dtypes& usual, std::size_t primary) {
    for (const pb::DataType dtype : choices_[primary].runnable) {
      Dtypes dtypes = usual;
      std::size_t changed = 0;
      for (std::size_t n = 0; n < choices_.size(); ++n) {
        const TypeChoice& choice = choices_[n];
        if (!choice.HoldsData() || usual[n] == dtype ||
            std::ranges::count(choice.runnable, dtype) == 0)
          continue;
        dtypes[n] = dtype;
        ++changed;
      }
      if (changed < 2) continue;
      Job& job = AddJob("all " + DtypeShortName(dtype), dtype, dtypes);
      std::erase_if(job.cells, [&](std::size_t cell) { return Cells()[cell].dtype != dtype; });
    }
  }

  const OpEntry& op_;
  const Backend& backend_;
  const VerifyOptions& options_;
  // The OpDef under the name of its reference.
  std::shared_ptr<const pb::OpDef> as_reference_;
  Plan plan_;
  std::vector<TypeChoice> choices_;
};

}  // namespace

pb::DataType FirstFixedDtype(const pb::OpDef& op) {
  if (!op.input_arg().empty()) return op.input_arg(0).type();
  return op.output_arg().empty() ? pb::DT_INVALID : op.output_arg(0).type();
}

Plan PlanFor(const OpEntry& op, const Backend& backend, const VerifyOptions& options) {
  return Planner(op, backend, options).Run();
}

}  // namespace opcompat
