#include "pbtxt/stand_ins.h"

#include <functional>
#include <map>
#include <mutex>

namespace opcompat {
namespace {

constexpr int kFirstStandIn = 1 << 30;

std::mutex stand_ins_mutex;
std::map<int, std::string> stand_in_names;

}  // namespace

int StandInFor(std::string_view name) {
  // Use a hash instead of a counter, so that the order of the numbers does not depend on thread
  // timing.
  const auto hash = static_cast<int>(std::hash<std::string_view>()(name) % (kFirstStandIn / 2));
  const std::lock_guard lock(stand_ins_mutex);
  int number = kFirstStandIn + hash;
  while (stand_in_names.try_emplace(number, name).first->second != name) ++number;
  return number;
}

std::optional<std::string> NameOfStandIn(int number) {
  if (number < kFirstStandIn) return std::nullopt;
  const std::lock_guard lock(stand_ins_mutex);
  const auto found = stand_in_names.find(number);
  if (found == stand_in_names.end()) return std::nullopt;
  return found->second;
}

}  // namespace opcompat
