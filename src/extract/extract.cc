#include "extract/extract.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "extract/extract_rules.h"
#include "extract/reading_cache.h"
#include "extract/registration/kernel_reader.h"
#include "extract/unit_ops.h"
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
  if (parts.size() == 1 && IsIdentifier(parts[0].op))
    lines.push_back("To check the other ops without it, give --exclude-op " +
                    Abbreviate(parts[0].op, 200));
  return Error("{}", Join(lines, "\n"));
}

// Erases the named ops from `unreadable`, and returns a stand-in for each.
std::vector<OpEntry> TakeExcludedOps(const std::vector<std::string>& names,
                                     std::vector<Unreadable>& unreadable) {
  std::vector<OpEntry> stand_ins;
  std::erase_if(unreadable, [&](const Unreadable& part) {
    if (std::ranges::count(names, part.op) == 0 || part.op.empty()) return false;
    if (std::ranges::count(stand_ins, part.op, &OpEntry::name) > 0) return true;
    pb::OpDef op;
    op.set_name(part.op);
    stand_ins.push_back(MakeOpEntry(std::move(op), part.location));
    stand_ins.back().unknown = std::make_shared<UnknownParts>(UnknownParts{.signature = true});
    return true;
  });
  return stand_ins;
}

}  // namespace

RuleList ExtractRules() {
  static constexpr std::array kRules{&kRegistrationUndecided, &kKernelUnreadable, &kSourceSkipped,
                                     &kOpExcluded};
  return kRules;
}

ExtractedOps ExtractOps(const CppSources& sources, const BuildDtypes& dtypes) {
  const UnitScan scan(sources, Registration::kOp);
  std::vector<std::vector<OpEntry>> ops(scan.units().size());
  std::vector<std::vector<HiddenOp>> hidden(ops.size());
  std::vector<std::vector<DirectRegistration>> direct(ops.size());
  std::vector<std::vector<TypeClassUse>> class_uses(ops.size());
  std::vector<UnitNotes> notes(ops.size());
  ProgressCounter progress("Reading ops from C++ files", ops.size());
  ParallelFor(ops.size(), [&](std::size_t index) {
    const SourceFile& file = *scan.units()[index];
    const auto read = [&] { return ReadUnitOps(scan, file, dtypes); };
    UnitOps unit =
        sources.cache == nullptr ? read() : sources.cache->OpsOf(scan, file, dtypes, read);
    progress.Advance();
    ops[index] = std::move(unit.ops);
    hidden[index] = std::move(unit.hidden);
    direct[index] = std::move(unit.notes.direct);
    class_uses[index] = std::move(unit.class_uses);
    notes[index] = std::move(unit.notes);
  });

  UnitNotes all = MergeNotes(notes);
  ops.push_back(TakeExcludedOps(sources.excluded_ops, all.unreadable));
  if (!all.unreadable.empty()) throw UnreadableOpsError(all.unreadable);
  ExtractedOps extracted{
      MergeUnits(std::move(ops), [](const OpEntry& op) { return ComparableBytes(*op.def); }),
      std::move(all.findings)};
  extracted.unread.hidden = MergeUnits(std::move(hidden), [](const HiddenOp& op) {
    return op.entry ? ComparableBytes(*op.entry->def) : op.name + op.fingerprint;
  });
  extracted.unread.direct = MergeUnits(
      std::move(direct), [](const DirectRegistration& place) { return place.fingerprint; });
  for (const std::vector<TypeClassUse>& uses : class_uses)
    extracted.class_uses.insert(extracted.class_uses.end(), uses.begin(), uses.end());
  return extracted;
}

ExtractedKernels ExtractKernels(const CppSources& sources, const BuildDtypes& dtypes) {
  const UnitScan scan(sources, Registration::kKernel);
  std::vector<std::vector<KernelEntry>> kernels(scan.units().size());
  std::vector<UnitNotes> notes(kernels.size());
  ProgressCounter progress("Reading kernels from C++ files", kernels.size());
  ParallelFor(kernels.size(), [&](std::size_t index) {
    const auto read = [&](Tokens tokens, const Token& place,
                          Constants& constants) -> std::optional<Unreadable> {
      const Location location = scan.sources().LocationOf(place);
      KernelReader reader(constants, dtypes);
      try {
        for (pb::KernelDef& kernel : reader.Read(tokens))
          kernels[index].push_back({std::move(kernel), location});
        return std::nullopt;
      } catch (const Error& error) {
        return Unreadable{location, reader.name(), error.what()};
      }
    };
    notes[index] = scan.Scan(*scan.units()[index], read);
    progress.Advance();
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
