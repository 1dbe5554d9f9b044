#include "compat/three_way/dtype_numbers.h"

#include <fmt/format.h>

#include <map>

#include "compat/op_change.h"
#include "compat/three_way/fork_rules.h"
#include "registry/dtype.h"
#include "registry/dtype_table.h"

namespace opcompat {
namespace {

// The dtypes of one side, without the refs that merely follow their plain dtypes.
class DtypeIndex {
 public:
  explicit DtypeIndex(const DtypeNumbers* numbers) {
    if (numbers == nullptr) return;
    for (const NumberedDtype& dtype : numbers->dtypes) by_name_.emplace(dtype.name, &dtype);
    for (const NumberedDtype& dtype : numbers->dtypes) {
      by_number_.emplace(dtype.number, &dtype);
      if (!FollowsPlainDtype(dtype)) plain_.push_back(&dtype);
    }
  }

  const std::vector<const NumberedDtype*>& plain() const { return plain_; }

  const NumberedDtype* Named(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  bool Has(const NumberedDtype& dtype) const {
    return Named(dtype.name) != nullptr && Named(dtype.name)->number == dtype.number;
  }

  // Returns the dtype that has the number of `dtype` under another name, or else its name with
  // another number, or else null.
  const NumberedDtype* RivalOf(const NumberedDtype& dtype) const {
    if (Has(dtype)) return nullptr;
    const auto found = by_number_.find(dtype.number);
    return found == by_number_.end() ? Named(dtype.name) : found->second;
  }

 private:
  bool FollowsPlainDtype(const NumberedDtype& dtype) const {
    constexpr std::string_view kSuffix = "_REF";
    if (!dtype.name.ends_with(kSuffix)) return false;
    const NumberedDtype* plain = Named(dtype.name.substr(0, dtype.name.size() - kSuffix.size()));
    return plain != nullptr && plain->number == dtype.number - kRefDtypeOffset;
  }

  std::map<std::string_view, const NumberedDtype*> by_name_;
  std::map<int, const NumberedDtype*> by_number_;
  std::vector<const NumberedDtype*> plain_;
};

// `where` is the side of `rival`, such as "upstream".
Finding ReportRival(const Rule& rule, const NumberedDtype& dtype, const NumberedDtype& rival,
                    const std::string& where) {
  const std::string there = rival.name == dtype.name ? fmt::format("but {}", rival.number)
                                                     : fmt::format("which is {}", rival.name);
  return MakeChange(
      rule, Breaks::kBoth, "", dtype.name,
      fmt::format("{} is {} in the fork, {} {}", dtype.name, dtype.number, there, where),
      dtype.location);
}

}  // namespace

DtypeNumbers StandardDtypeNumbers(const std::string& label,
                                  const std::vector<pb::DataType>& dtypes) {
  DtypeNumbers numbers{.label = label, .dtypes = {{DtypeName(pb::DT_INVALID), 0, {label}}}};
  for (const pb::DataType dtype : dtypes) {
    numbers.dtypes.push_back({DtypeName(dtype), dtype, {label}});
    numbers.dtypes.push_back({DtypeName(dtype) + "_REF", dtype + kRefDtypeOffset, {label}});
  }
  return numbers;
}

DtypeComparison CompareDtypeNumbers(const Versions<const DtypeNumbers*>& sides,
                                    const std::function<std::string(pb::DataType)>& first_release) {
  const DtypeNumbers standard_numbers = StandardDtypeNumbers("", AllDtypes());
  const DtypeIndex base(sides.base), fork(sides.ours), upstream(sides.theirs),
      standard(&standard_numbers);
  DtypeComparison result;
  for (const NumberedDtype* dtype : fork.plain()) {
    const DtypeIndex& origin = sides.base != nullptr ? base : standard;
    if (origin.Named(dtype->name) == nullptr) result.own.push_back(*dtype);
    const NumberedDtype* in_base = base.RivalOf(*dtype);
    if (in_base != nullptr)
      result.changes.push_back(ReportRival(kDtypeNumberChanged, *dtype, *in_base, "in the base"));
    if (const NumberedDtype* rival = upstream.RivalOf(*dtype)) {
      const bool is_forks_doing = !origin.Has(*dtype);
      Finding& clash = result.clashes.emplace_back(ReportRival(
          is_forks_doing ? kForkCollision : kDtypeNumberChanged, *dtype, *rival, "upstream"));
      clash.message += ", so binary graphs would be misread";
      clash.fix =
          "Give the dtype a number that upstream does not use for another, and convert the saved "
          "graphs and checkpoints.";
    } else if (const NumberedDtype* later = standard.RivalOf(*dtype);
               later != nullptr && in_base == nullptr) {
      const auto plain = static_cast<pb::DataType>(later->number % kRefDtypeOffset);
      result.clashes.push_back(
          ReportRival(kDtypeNumberTaken, *dtype, *later, "from " + first_release(plain) + " on"));
      result.clashes.back().backward = result.clashes.back().forward = true;
    }
  }
  for (const NumberedDtype* dtype : base.plain()) {
    if (fork.Has(*dtype) || fork.RivalOf(*dtype) != nullptr || dtype->number == 0) continue;
    result.changes.push_back(MakeChange(
        kDtypeNumberChanged, Breaks::kOldGraphs, "", dtype->name,
        fmt::format("the fork lacks {}, which is {} in the base", dtype->name, dtype->number),
        {sides.ours->label}));
  }
  return result;
}

}  // namespace opcompat
