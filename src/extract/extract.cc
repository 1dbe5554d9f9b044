#include "extract/extract.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "extract/extract_rules.h"
#include "extract/registration/kernel_reader.h"
#include "extract/registration/op_reader.h"
#include "extract/unit_scan.h"
#include "pbtxt/text_writer.h"

namespace opcompat {
namespace {

// Merges the items of all translation units. A header that several units include yields the same
// items in each, and only the first unit's are kept. Equal items within one unit are real
// duplicates.
template <typename Item, typename KeyOf>
std::vector<Item> MergeUnits(std::vector<std::vector<Item>> units, const KeyOf& key_of) {
  std::map<std::string, std::size_t> first_unit;
  std::vector<Item> merged;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    for (Item& item : units[unit]) {
      const std::string key = ToString(item.location) + '\n' + key_of(item);
      if (first_unit.emplace(key, unit).first->second == unit) merged.push_back(std::move(item));
    }
  }
  return merged;
}

UnitNotes MergeNotes(const std::vector<UnitNotes>& units) {
  std::set<std::array<std::string, 3>> seen;
  UnitNotes merged;
  for (const UnitNotes& unit : units) {
    for (const Unreadable& part : unit.unreadable) {
      if (seen.insert({ToString(part.location), part.op, part.reason}).second)
        merged.unreadable.push_back(part);
    }
    for (const Finding& finding : unit.findings) {
      if (seen.insert({ToString(finding.location), finding.op, finding.message}).second)
        merged.findings.push_back(finding);
    }
  }
  return merged;
}

Error UnreadableOpsError(const std::vector<Unreadable>& parts) {
  constexpr std::size_t kMaxShown = 20;
  std::vector<std::string> lines;
  for (const Unreadable& part : std::span(parts).first(std::min(parts.size(), kMaxShown))) {
    const std::string what =
        part.op.empty() ? "a registration" : "the registration of " + Abbreviate(part.op, 200);
    lines.push_back(Printable(
        fmt::format("{}: cannot read {}: {}", ToString(part.location), what, part.reason)));
  }
  if (parts.size() > kMaxShown)
    lines.push_back(fmt::format("and {} more", parts.size() - kMaxShown));
  return Error("{}", Join(lines, "\n"));
}

}  // namespace

RuleList ExtractRules() {
  static constexpr std::array kRules{&kRegistrationUndecided, &kKernelUnreadable, &kSourceSkipped};
  return kRules;
}

ExtractedOps ExtractOps(const CppSources& sources, const TypeClasses& classes) {
  const UnitScan scan(sources, Registration::kOp);
  std::vector<std::vector<OpEntry>> ops(scan.unit_count());
  std::vector<UnitNotes> notes(scan.unit_count());
  ParallelFor(scan.unit_count(), [&](std::size_t unit) {
    const auto read = [&](Tokens tokens, const Location& location, Constants& constants) {
      OpReader reader(constants, classes, location);
      try {
        ops[unit].push_back(reader.Read(tokens));
        Append(notes[unit].findings, reader.findings());
      } catch (const Error& error) {
        notes[unit].unreadable.push_back(
            {{location.path, reader.line()}, reader.name(), error.what()});
      }
    };
    scan.Scan(unit, read, notes[unit]);
  });

  UnitNotes all = MergeNotes(notes);
  if (!all.unreadable.empty()) throw UnreadableOpsError(all.unreadable);
  return {MergeUnits(std::move(ops), [](const OpEntry& op) { return ComparableBytes(*op.def); }),
          std::move(all.findings)};
}

ExtractedKernels ExtractKernels(const CppSources& sources) {
  const UnitScan scan(sources, Registration::kKernel);
  std::vector<std::vector<KernelEntry>> kernels(scan.unit_count());
  std::vector<UnitNotes> notes(scan.unit_count());
  ParallelFor(scan.unit_count(), [&](std::size_t unit) {
    const auto read = [&](Tokens tokens, const Location& location, Constants& constants) {
      KernelReader reader(constants);
      try {
        for (pb::KernelDef& kernel : reader.Read(tokens))
          kernels[unit].push_back({std::move(kernel), location});
      } catch (const Error& error) {
        notes[unit].unreadable.push_back({location, reader.name(), error.what()});
      }
    };
    scan.Scan(unit, read, notes[unit]);
  });

  UnitNotes all = MergeNotes(notes);
  for (const Unreadable& part : all.unreadable) {
    all.findings.push_back(MakeFinding(kKernelUnreadable, part.op, "",
                                       "cannot read a kernel's registration: " + part.reason,
                                       part.location));
  }
  return {MergeUnits(std::move(kernels),
                     [](const KernelEntry& kernel) { return ComparableBytes(kernel.def); }),
          std::move(all.findings)};
}

}  // namespace opcompat
