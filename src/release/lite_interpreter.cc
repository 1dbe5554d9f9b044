#include "release/lite_interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "proto/release.pb.h"
#include "release/release.h"

namespace opcompat {
namespace {

const pb::LiteOp& LiteOpOf(const pb::LiteInterpreter* interpreter, int code) {
  const auto found = std::ranges::lower_bound(interpreter->op(), code, {}, &pb::LiteOp::code);
  const bool is_found = found != interpreter->op().end() && found->code() == code;
  return is_found ? *found : pb::LiteOp::default_instance();
}

}  // namespace

Support LiteFacts::Exists() const { return Has(&pb::LiteInterpreter::exists); }

Support LiteFacts::Has(Feature feature) const {
  return measured.Test([&](const pb::LiteInterpreter* own) { return (own->*feature)(); });
}

Support LiteFacts::HasType(int type) const {
  return measured.Test([&](const pb::LiteInterpreter* own) {
    return std::ranges::count(own->tensor_type(), type) > 0;
  });
}

Support LiteFacts::HasOp(int code) const {
  return measured.Test(
      [&](const pb::LiteInterpreter* own) { return !LiteOpOf(own, code).version().empty(); });
}

Support LiteFacts::HasVersion(int code, int version) const {
  return measured.Test([&](const pb::LiteInterpreter* own) {
    return std::ranges::count(LiteOpOf(own, code).version(), version) > 0;
  });
}

Support LiteFacts::HasCustomOp(std::string_view name) const {
  return measured.Test([&](const pb::LiteInterpreter* own) {
    return std::ranges::count(own->custom_op(), name) > 0;
  });
}

Support LiteFacts::RefusesKernel(int code, std::string_view key) const {
  const auto refuses = [&](const pb::LiteInterpreter* own) {
    return std::ranges::count(Split(LiteOpOf(own, code).refused_kernels(), ' '), key) > 0;
  };
  if (std::ranges::none_of(measured.values, refuses)) return Support::kNo;
  // A release after all the measured ones may have gained the kernel.
  return measured.may_have_more ? Support::kUnknown : measured.Test(refuses);
}

LiteFacts::Versions LiteFacts::VersionsOf(int code) const {
  std::set<int> all;
  for (const pb::LiteInterpreter* own : measured.values) {
    const auto& versions = LiteOpOf(own, code).version();
    all.insert(versions.begin(), versions.end());
  }
  Versions versions;
  for (const int version : all) {
    (HasVersion(code, version) == Support::kYes ? versions.certain : versions.possible)
        .push_back(version);
  }
  return versions;
}

std::map<int, std::string> LiteOpNames(const std::vector<const Release*>& releases) {
  std::map<int, std::string> names;
  for (const Release* release : releases) {
    if (release->is_dated()) continue;
    for (const pb::LiteInterpreter* own : release->lite.measured.values) {
      for (const pb::LiteOp& op : own->op()) {
        if (!op.name().empty()) names[op.code()] = op.name();
      }
    }
  }
  return names;
}

std::string DescribeLiteVersions(const std::vector<int>& versions) {
  if (versions.size() > 2 && versions.back() - std::ssize(versions) + 1 == versions.front()) {
    return fmt::format("versions {} to {}", versions.front(), versions.back());
  }
  std::vector<std::string> numbers;
  numbers.reserve(versions.size());
  for (const int version : versions) numbers.push_back(std::to_string(version));
  return (versions.size() == 1 ? "version " : "versions ") + JoinWithAnd(numbers);
}

}  // namespace opcompat
