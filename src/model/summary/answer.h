#pragma once

#include <set>
#include <string>

#include "model/summary/survey.h"

// Sums up an assessment in the few words that a report opens with.
namespace opcompat {

// For example "Needs TensorFlow 2.10 or later, because of DisableCopyOnRead in the save function."
std::string DescribeAnswer(const Assessment& assessment, Survey& survey);

// For example "1.1-2.5 no | 2.6-2.9 serving only | 2.10-2.19 yes".
std::string DescribeReleases(const Assessment& survey);

// The words that follow "because of", such as "DisableCopyOnRead in the save function".
std::string DescribeCause(const ModelFault& fault, const FaultImpact& impact);

// "needs a GPU", or "" if the model needs nothing.
std::string_view DescribeNeed(Need need);

// Returns the targets of a survey that explain its answer: those that pass and their neighbours or,
// if none passes, the one that comes closest.
std::set<const Target*> DecidingTargets(const Assessment& survey);

}  // namespace opcompat
