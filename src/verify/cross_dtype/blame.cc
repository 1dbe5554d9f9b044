#include "verify/cross_dtype/blame.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "registry/dtype.h"
#include "verify/cross_dtype/comparisons.h"

namespace opcompat::cross_dtype {
namespace {

using Dtypes = std::vector<pb::DataType>;
// The result of comparing each dtype with one other.
using Comparisons = std::map<pb::DataType, std::optional<JobResult>>;

bool Agrees(const Comparisons::value_type& entry) {
  return entry.second && entry.second->compared_cases > 0 &&
         FindWrongResult(*entry.second) == nullptr;
}

bool Differs(const Comparisons::value_type& entry) {
  return entry.second && FindWrongResult(*entry.second) != nullptr;
}

// Returns the dtypes that have run and that `is_member` accepts. The inexact ones come first, and
// within each part the widest.
Dtypes FamilyOf(const DtypeProbe& probe, bool (*is_member)(pb::DataType)) {
  Dtypes family;
  for (const auto& [dtype, result] : probe.dtypes) {
    if (result.sample && is_member(dtype)) family.push_back(dtype);
  }
  std::ranges::stable_sort(family, std::greater(), [](pb::DataType dtype) {
    return std::tuple(!IsPlainInteger(dtype), ElementSize(dtype), dtype == pb::DT_HALF);
  });
  return family;
}

void Record(DtypeResult& dtype_result, JobResult result, pb::DataType other) {
  if (result.compared_cases > 0) dtype_result.compared_with.push_back(DtypeShortName(other));
  dtype_result.result.compared_cases += result.compared_cases;
  dtype_result.result.max_ulp = std::max(dtype_result.result.max_ulp, result.max_ulp);
  for (Fault& fault : result.faults) KeepWorst(dtype_result.result, std::move(fault));
}

// No third dtype sides with `oracle`, so nothing says who is right where another differs from it.
// The exception is a dtype that also differs from its own elements alone.
void ShareBlame(DtypeProbe& probe, pb::DataType oracle, Comparisons& comparisons) {
  JobResult& own = probe.dtypes[oracle].result;
  const bool is_oracle_wrong = FindWrongResult(own) != nullptr;
  for (auto& entry : comparisons) {
    auto& [dtype, result] = entry;
    if (!Differs(entry) || FindWrongResult(probe.dtypes[dtype].result) != nullptr) continue;
    if (is_oracle_wrong) {
      result = JobResult();
      probe.dtypes[dtype].skip_reason = "it could only be compared with a dtype that is wrong";
      continue;
    }
    Fault& fault = *std::ranges::find(result->faults, Fault::Kind::kWrongResult, &Fault::kind);
    fault.kind = Fault::Kind::kDtypesDisagree;
    fault.what = fmt::format("{} and {} disagree: the former {}", DtypeShortName(dtype),
                             DtypeShortName(oracle), fault.what);
    fault.details.front().label = "in " + DtypeShortName(dtype);
    KeepWorst(own, fault);
  }
}

void CompareFamily(DtypeProbe& probe, const Dtypes& family) {
  if (family.size() < 2) return;
  const auto compare_rest_with = [&](std::size_t oracle) {
    Comparisons comparisons;
    for (const pb::DataType dtype : std::span(family).subspan(oracle + 1))
      comparisons[dtype] = CompareDtypes(probe, dtype, family[oracle]);
    return comparisons;
  };
  pb::DataType oracle = family[0];
  Comparisons comparisons = compare_rest_with(0);

  // If none agrees with the widest dtype and others of its kind agree with each other, it is the
  // odd one. Integers that agree with each other often share their code, so they outvote no float.
  const bool is_same_kind = IsPlainInteger(family[0]) == IsPlainInteger(family[1]);
  if (is_same_kind && std::ranges::none_of(comparisons, Agrees) &&
      std::ranges::any_of(comparisons, Differs)) {
    if (Comparisons others = compare_rest_with(1); std::ranges::any_of(others, Agrees)) {
      oracle = family[1];
      others[family[0]] = CompareDtypes(probe, family[0], oracle);
      comparisons = std::move(others);
    }
  }
  // A NaN in the wider dtype is not compared, so a kernel that gives nothing else would go
  // unnoticed.
  const auto is_void = [](const Comparisons::value_type& entry) {
    return entry.second && !Agrees(entry) && !Differs(entry);
  };
  if (is_same_kind && std::ranges::all_of(comparisons, is_void)) {
    Comparisons::value_type widest{family[0], CompareDtypes(probe, family[0], family[1])};
    if (Differs(widest)) {
      oracle = family[1];
      comparisons = compare_rest_with(1);
      comparisons.insert(std::move(widest));
    }
  }
  if (std::ranges::none_of(comparisons, Agrees)) ShareBlame(probe, oracle, comparisons);

  probe.dtypes[oracle].skip_reason = "no other dtype could confirm its results";
  for (auto& entry : comparisons) {
    auto& [dtype, result] = entry;
    const bool disagrees =
        result &&
        std::ranges::count(result->faults, Fault::Kind::kDtypesDisagree, &Fault::kind) > 0;
    if (Agrees(entry) && !disagrees)
      Record(probe.dtypes[oracle], {.compared_cases = result->compared_cases}, dtype);
    if (result) {
      if (result->case_count > 0)
        probe.dtypes[dtype].skip_reason =
            "none of its results could be compared with " + DtypeShortName(oracle);
      Record(probe.dtypes[dtype], *std::move(result), oracle);
    } else {
      probe.dtypes[dtype].skip_reason =
          "it differs from " + DtypeShortName(oracle) +
          " only in signs, in rounding or on some inputs, and may be right all the same";
    }
  }
}

}  // namespace

void CompareAndBlame(DtypeProbe& probe) {
  const auto is_real = [](pb::DataType dtype) {
    return KindOf(dtype) == DtypeKind::kFloat || IsPlainInteger(dtype);
  };
  const auto is_complex = [](pb::DataType dtype) { return KindOf(dtype) == DtypeKind::kComplex; };
  CompareFamily(probe, FamilyOf(probe, is_real));
  CompareFamily(probe, FamilyOf(probe, is_complex));
}

}  // namespace opcompat::cross_dtype
