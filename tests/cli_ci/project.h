#pragma once

#include <filesystem>

#include "support/files.h"
#include "support/program.h"

namespace opcompat {

inline constexpr char kWithAxis[] =
    "op { name: 'Bar' }\nop { name: 'Foo' attr { name: 'axis' type: 'int' } }\n";
inline constexpr char kWithoutAxis[] = "op { name: 'Bar' }\nop { name: 'Foo' }\n";

// A repository whose ops, in sub/, lost an attr that their history has.
class BrokenProject : public TestRepository {
 public:
  BrokenProject() {
    Write("sub/ops.pbtxt", kWithoutAxis);
    Write("sub/ops_history.v1.pbtxt", kWithAxis);
  }
};

// examples/fork, committed.
class ExampleFork : public TestRepository {
 public:
  ExampleFork() {
    std::filesystem::copy(SourcePath("examples/fork"), path(),
                          std::filesystem::copy_options::recursive);
    CommitAll("Start");
  }
};

}  // namespace opcompat
