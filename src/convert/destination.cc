#include "convert/destination.h"

#include <algorithm>

#include "graph/node_def.h"
#include "model/frozen_nodes.h"
#include "model/inert_attrs.h"
#include "model/limits/kernel_limits.h"
#include "model/passes/devices.h"
#include "model/passes/kernel_faults.h"
#include "model/producer.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

using Kind = Misfit::Kind;

// Only Python builds the functions that nothing runs.
bool IsMetBy(const Target& target, const Site& site) {
  if (site.purpose >= Purpose::kRestore || site.depth == Depth::kGraph) return true;
  if (target.loader == Loader::kSession) return site.depth == Depth::kCalled;
  return target.loader != Loader::kServing;
}

std::optional<Misfit> MisfitUnless(Support support, Kind kind, const std::string& attr = "") {
  if (support == Support::kYes) return std::nullopt;
  return Misfit{kind, attr, support == Support::kNo};
}

// Keeps the first misfit that is certain, or else the first.
void KeepWorse(std::optional<Misfit>& kept, const std::optional<Misfit>& other) {
  if (other && (!kept || (other->is_certain && !kept->is_certain))) kept = other;
}

bool RunsOnGpu(const Target& target, std::string_view op, AttrDtypes dtypes = {}) {
  return target.device == Device::kGpu &&
         target.release->HasKernel(Device::kGpu, op, dtypes) == Support::kYes;
}

DtypeChoice DtypesOf(const pb::NodeDef& node, const pb::OpDef& op) {
  DtypeChoice dtypes;
  for (const pb::AttrDef& attr : op.attr()) {
    const pb::AttrValue* value = IsTypeAttr(attr) ? ValueOrDefault(node, &attr) : nullptr;
    if (value == nullptr) continue;
    if (value->has_type()) dtypes.emplace_back(attr.name(), value->type());
    for (const pb::DataType dtype : DtypesIn(*value)) dtypes.emplace_back(attr.name(), dtype);
  }
  return dtypes;
}

std::optional<Misfit> FindKernelMisfit(const pb::NodeDef& node, const pb::OpDef& op,
                                       const Site& site, const Target& target) {
  if (!target.is_release) return std::nullopt;
  const Release& release = *target.release;
  const DtypeChoice dtypes = DtypesOf(node, op);
  for (const auto& [attr, dtype] : dtypes) {
    if (release.behaviour.dtypes.Contains(dtype) == Support::kNo) return Misfit{Kind::kDtype, attr};
  }
  if (!target.ListsCpuKernels() || release.FindOp(op.name()) == nullptr ||
      NeedsNoKernel(op.name()) || IsCompiledBy(target, site) ||
      RunsOnGpu(target, op.name(), dtypes)) {
    return std::nullopt;
  }
  const Support has_kernel = release.HasKernel(Device::kCpu, op.name(), dtypes);
  if (has_kernel == Support::kYes) return std::nullopt;
  if (dtypes.empty() || release.HasKernel(Device::kCpu, op.name()) != Support::kYes) {
    return MisfitUnless(has_kernel, Kind::kOp);
  }
  const auto culprit = std::ranges::find_if(dtypes, [&](const auto& choice) {
    return release.HasKernel(Device::kCpu, op.name(), {&choice, 1}) != Support::kYes;
  });
  return MisfitUnless(has_kernel, Kind::kDtype,
                      (culprit == dtypes.end() ? dtypes.front() : *culprit).first);
}

// Works out the fit of one form, target by target.
class FormFitter {
 public:
  FormFitter(const pb::NodeDef& node, const WrittenDefaults& defaults,
             Destination::IgnoredAttrs ignored)
      : node_(node), defaults_(defaults), ignored_(ignored) {}

  void Add(const Target& target, const Site& site, int producer) {
    const OpEntry* entry = target.FindOp(node_.op());
    if (entry == nullptr) return Note({Kind::kOp});
    if (entry->unknown && entry->unknown->signature) return Note({Kind::kOp, "", false});
    const pb::OpDef& op = *ops_.emplace_back(entry->def.get());
    if (op.has_deprecation() && producer >= op.deprecation().version()) Note({Kind::kOp});
    for (const pb::AttrEntry& given : node_.attr()) {
      const bool is_unknown =
          entry->unknown && std::ranges::count(entry->unknown->attrs, given.key()) > 0;
      if (const pb::AttrDef* attr = FindAttr(op, given.key()); attr != nullptr && !is_unknown) {
        CheckValue(given.value(), *attr);
      } else {
        AddUndeclared(given, target, !is_unknown);
      }
    }
    for (const pb::AttrDef& attr : op.attr()) {
      if (FindNodeAttr(node_, attr.name()) == nullptr) AddOmitted(attr);
    }
    KeepWorse(fit_.misfit, FindKernelMisfit(node_, op, site, target));
  }

  FormFit Finish() && {
    for (const auto& [name, is_default] : dropped_) {
      if (IsImpliedEverywhere(name, is_default)) {
        (is_default ? fit_.attrs.defaults : fit_.attrs.inert).push_back(name);
      } else {
        Note({Kind::kAttr, name});
      }
    }
    std::erase_if(fit_.attrs.spelled_out, [&](const auto& entry) {
      const auto lacks = [&](const pb::OpDef* op) { return !FindAttr(*op, entry.first); };
      if (std::ranges::none_of(ops_, lacks)) return false;
      Note({Kind::kAttr, entry.first});
      return true;
    });
    return std::move(fit_);
  }

 private:
  void Note(const Misfit& misfit) { KeepWorse(fit_.misfit, misfit); }

  void CheckValue(const pb::AttrValue& value, const pb::AttrDef& attr) {
    if (!value.placeholder().empty() || !FindValueFault(value, attr)) return;
    Note({IsTypeAttr(attr) ? Kind::kDtype : Kind::kAttr, attr.name()});
  }

  void AddUndeclared(const pb::AttrEntry& given, const Target& target, bool is_certain) {
    const pb::AttrValue* written = defaults_.of(given.key());
    const bool is_default = written != nullptr && IsAtDefault(given.value(), *written);
    if (!is_default && !IsInertAttr(node_.op(), given.key())) {
      return Note({given.value().has_type() ? Kind::kDtype : Kind::kAttr, given.key(), is_certain});
    }
    const bool is_ignored = target.release != nullptr && target.release->ignores_unknown_attrs;
    if (!is_ignored || ignored_ == Destination::IgnoredAttrs::kDrop) {
      dropped_.emplace(given.key(), is_default);
    }
  }

  void AddOmitted(const pb::AttrDef& attr) {
    const pb::AttrDef* declared =
        defaults_.op == nullptr ? nullptr : FindAttr(*defaults_.op, attr.name());
    if (attr.has_default_value() && declared == nullptr) return;
    const pb::AttrValue* written = defaults_.of(attr.name());
    if (written == nullptr) {
      if (!attr.has_default_value()) Note({Kind::kAttr, attr.name()});
    } else if (!attr.has_default_value() || !AttrValuesEqual(*written, attr.default_value())) {
      fit_.attrs.spelled_out[attr.name()] = *written;
      CheckValue(*written, attr);
    }
  }

  // Whether the targets that do have the attr give it the same meaning once it is gone.
  bool IsImpliedEverywhere(const std::string& name, bool is_default) const {
    return std::ranges::all_of(ops_, [&](const pb::OpDef* op) {
      const pb::AttrDef* attr = FindAttr(*op, name);
      return attr == nullptr ||
             (attr->has_default_value() &&
              (!is_default || AttrValuesEqual(attr->default_value(), *defaults_.of(name))));
    });
  }

  const pb::NodeDef& node_;
  const WrittenDefaults& defaults_;
  Destination::IgnoredAttrs ignored_;
  std::vector<const pb::OpDef*> ops_;
  // For each attr to drop, whether it is at its default.
  std::map<std::string, bool> dropped_;
  FormFit fit_;
};

std::optional<Misfit> FindLimitOf(const Target& target, const ShapedNode& node) {
  const std::string& op = node.def.op();
  const Release& release = *target.release;
  const OpEntry* entry = release.FindOp(op);
  if (entry == nullptr) return std::nullopt;
  const bool runs_on_gpu = RunsOnGpu(target, op, DtypesOf(node.def, *entry->def));
  std::optional<Misfit> misfit;
  const auto checks = release.behaviour.kernel_checks.find(op);
  if (checks != release.behaviour.kernel_checks.end() && !runs_on_gpu) {
    for (const KernelCheck& check : checks->second) {
      if (check.runs == Support::kYes || !HasFeature(node, check)) continue;
      const bool is_dtype = check.feature == KernelCheck::Feature::kDtype;
      KeepWorse(misfit,
                MisfitUnless(check.runs, is_dtype ? Kind::kDtype : Kind::kFeature, check.attr));
    }
  }
  for (const KernelLimit& limit : LimitsOf(op)) {
    const Support has_limit = limit.releases.Contains(release.number);
    if (has_limit == Support::kNo || (runs_on_gpu && limit.is_cpu_only)) continue;
    if (target.loader && !limit.loaders.Has(*target.loader)) continue;
    const Support is_exceeded = limit.is_exceeded_by(node);
    if (is_exceeded == Support::kNo) continue;
    const bool is_certain = has_limit == Support::kYes && is_exceeded == Support::kYes;
    KeepWorse(misfit, Misfit{limit.dtype_attr.empty() ? Kind::kFeature : Kind::kDtype,
                             std::string(limit.dtype_attr), is_certain});
  }
  return misfit;
}

}  // namespace

WrittenDefaults DefaultsOf(const std::string& op, Producer& producer) {
  return {[&op, &producer](const std::string& attr) { return producer.DefaultOf(op, attr); },
          producer.DeclaredOp(op)};
}

ConversionGoal GoalOf(const std::vector<Target>& targets) {
  ConversionGoal goal;
  for (const Target& target : targets) goal.targets.push_back(&target);
  return goal;
}

bool Destination::IsListed(std::string_view op) const {
  return !has_list() || RoleOfOp(op) != FrozenNode::Role::kComputes ||
         goal_.listed->contains(std::string(op));
}

FormFit Destination::FitOf(const pb::NodeDef& node, const Site& site,
                           const WrittenDefaults& defaults, IgnoredAttrs ignored) const {
  FormFitter fitter(node, defaults, ignored);
  for (const Target* target : targets()) {
    if (IsMetBy(*target, site)) fitter.Add(*target, site, producer_);
  }
  return std::move(fitter).Finish();
}

bool Destination::HasKernelLimits(std::string_view op) const {
  return !LimitsOf(op).empty() || std::ranges::any_of(targets(), [&](const Target* target) {
    return target->is_release && target->release->behaviour.kernel_checks.contains(op);
  });
}

std::optional<Misfit> Destination::FindExceededLimit(const ShapedNode& node,
                                                     const Site& site) const {
  std::optional<Misfit> misfit;
  for (const Target* target : targets()) {
    if (target->is_release && IsMetBy(*target, site) && !IsCompiledBy(*target, site)) {
      KeepWorse(misfit, FindLimitOf(*target, node));
    }
  }
  return misfit;
}

}  // namespace opcompat
