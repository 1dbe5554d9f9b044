#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace opcompat {

// `message` as TensorFlow prints it, with a fork's own names restored. Throws if it was read from
// a binary file with fields that we have no name for, since text would lose them.
std::string ToText(const google::protobuf::Message& message);

// `message` in the wire format. Throws if it was read from text with names that we have no number
// for, since the wire format would lose them.
std::string ToBinary(const google::protobuf::Message& message);

// `message` on one line, for quoting in a report.
std::string OneLineText(const google::protobuf::Message& message);

// Serialises `message` deterministically. Two messages of the same type produce equal bytes exactly
// when their fields are equal.
std::string ComparableBytes(const google::protobuf::Message& message);

}  // namespace opcompat
