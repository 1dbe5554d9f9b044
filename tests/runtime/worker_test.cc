#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/installation.h"
#include "base/subprocess.h"
#include "base/temp_folder.h"
#include "runtime/call_encoding.h"
#include "runtime/runtime.h"
#include "support/catch.h"

namespace opcompat {
namespace {

using Kind = RunResult::Kind;

std::string FakeLibrary() { return SiblingProgram("fake_tensorflow.so"); }

Tensor SomeFloats() { return Tensor::Of<float>(pb::DT_FLOAT, {3, 1}, {1, -2, 3}); }

pb::OpDef FakeOp(const std::string& name) {
  return ParseOp("name: '" + name + R"('
      input_arg { name: 'x' type_attr: 'T' } output_arg { name: 'y' type_attr: 'T' }
      attr { name: 'T' type: 'type' } attr { name: 'scale' type: 'int' default_value { i: 1 } })");
}

RunResult RunFake(Runtime& runtime, const std::string& name, Tensor input = SomeFloats()) {
  return runtime.Run(MakeCall(FakeOp(name), {}, {std::move(input)}));
}

bool Echoes(Runtime& runtime) {
  return RunFake(runtime, "Echo").outputs == std::vector{SomeFloats()};
}

TEST_CASE("a runtime lists what its libraries register") {
  const TempFolder folder;
  Runtime runtime({.library = FakeLibrary(), .loads = {folder.Write("more.so", "More")}});
  CHECK(runtime.version() == "0.1-fake");
  const pb::OpList ops = runtime.ListOps();
  REQUIRE(ops.op_size() == 3);
  CHECK(ops.op(2).name() == "More");
  CHECK(runtime.ListKernels().kernel(0).device_type() == "CPU");
}

TEST_CASE("tensors larger than a pipe pass both ways, and so do empty ones") {
  Runtime runtime({.library = FakeLibrary()});
  for (const Shape& shape : {Shape{1 << 20}, Shape{0, 3}, Shape{}}) {
    const Tensor tensor = Tensor::Zeros(pb::DT_FLOAT, shape);
    CHECK(RunFake(runtime, "Echo", tensor).outputs == std::vector{tensor});
  }
}

TEST_CASE("a refusal keeps its code and the kernel's words, and is not a missing kernel") {
  Runtime runtime({.library = FakeLibrary()});
  const RunResult refusal = RunFake(runtime, "Refuse");
  CHECK(refusal.kind == Kind::kError);
  CHECK(StatusCodeName(refusal.code) == "NOT_FOUND");
  CHECK(refusal.message == "no such key");
  CHECK(RunFake(runtime, "Missing").kind == Kind::kNoKernel);
  CHECK(Echoes(runtime));
}

TEST_CASE("a call that cannot be carried is not run") {
  Runtime runtime({.library = FakeLibrary()});
  CHECK(RunFake(runtime, "Crash", {.dtype = pb::DT_RESOURCE}).kind == Kind::kNotRun);
  CHECK(RunFake(runtime, "Crash", Tensor::Zeros(pb::DT_INT2, {1})).kind == Kind::kNotRun);
}

TEST_CASE("the new values of variables follow the op's own outputs") {
  Runtime runtime({.library = FakeLibrary()});
  const pb::OpDef swap = ParseOp(R"(name: 'Swap' input_arg { name: 'x' type_attr: 'T' }
      input_arg { name: 'a' type: DT_RESOURCE } input_arg { name: 'b' type: DT_RESOURCE }
      output_arg { name: 'y' type_attr: 'T' } attr { name: 'T' type: 'type' })");
  const Tensor x = SomeFloats(), a = Tensor::Of<float>(pb::DT_FLOAT, {}, {7}),
               b = Tensor::Of<float>(pb::DT_FLOAT, {2}, {8, 9});
  CHECK(runtime.Run(MakeCall(swap, {}, {x, a, b})).outputs == std::vector{x, b, a});

  // This library cannot create an empty variable, which is no fault of the op.
  const RunResult empty = runtime.Run(MakeCall(swap, {}, {x, a, Tensor::Zeros(pb::DT_FLOAT, {0})}));
  CHECK(empty.kind == Kind::kNotRun);
  CHECK(empty.message == "the library cannot create a variable: the value is empty");
}

TEST_CASE("a crash is a result, and the next call gets a new worker") {
  Runtime runtime({.library = FakeLibrary()});
  CHECK(Echoes(runtime));
  const RunResult crash = RunFake(runtime, "Crash");
  CHECK(crash.kind == Kind::kCrashed);
  CHECK(crash.signal == SIGSEGV);
  CHECK(crash.message == "the process died of signal 11 (Segmentation fault)");
  CHECK(Echoes(runtime));
  CHECK(RunFake(runtime, "Exit").message == "the process exited with code 7");
  CHECK(runtime.ListOps().op_size() == 2);
  CHECK(runtime.stray_crashes().empty());
}

TEST_CASE("a crash that an earlier kernel caused is not blamed on the call") {
  Runtime runtime({.library = FakeLibrary()});
  CHECK(RunFake(runtime, "Damage").kind == Kind::kOutputs);
  CHECK(Echoes(runtime));
  REQUIRE(runtime.stray_crashes().size() == 1);
  CHECK_CONTAINS(runtime.stray_crashes()[0], "during a call of Echo, but not when that ran alone");
}

TEST_CASE("a hang is a result, and the next call gets a new worker") {
  Runtime runtime({.library = FakeLibrary(), .call_limit = std::chrono::milliseconds(1500)});
  const RunResult hang = RunFake(runtime, "Hang");
  CHECK(hang.kind == Kind::kHung);
  CHECK(hang.message == "there was no answer in 1.5 seconds");
  CHECK(Echoes(runtime));
}

TEST_CASE("a garbage reply is a crash, and the next call gets a new worker") {
  Runtime runtime({.library = FakeLibrary()});
  const RunResult garbage = RunFake(runtime, "Garble");
  CHECK(garbage.kind == Kind::kCrashed);
  CHECK_CONTAINS(garbage.message, "malformed");
  CHECK(Echoes(runtime));
}

TEST_CASE("a kernel that uses the standard streams does not disturb the protocol") {
  Runtime runtime({.library = FakeLibrary()});
  CHECK(RunFake(runtime, "Print").outputs == std::vector{SomeFloats()});
  CHECK(Echoes(runtime));
}

TEST_CASE("the worker's memory is bounded") {
  Runtime runtime({.library = FakeLibrary()});
  CHECK(RunFake(runtime, "Devour").message == "no memory");
}

TEST_CASE("a call has its defaulted attrs, and oneDNN is on only if the options say so") {
  const auto report = [](bool uses_onednn) {
    Runtime runtime({.library = FakeLibrary(), .uses_onednn = uses_onednn});
    return RunFake(runtime, "Report").message;
  };
  ::setenv("TF_ENABLE_ONEDNN_OPTS", "1", 1);
  CHECK(report(false) == "NO_GCE_CHECK=true TF_ENABLE_ONEDNN_OPTS=0 T scale");
  ::unsetenv("TF_ENABLE_ONEDNN_OPTS");
  CHECK_CONTAINS(report(true), "TF_ENABLE_ONEDNN_OPTS=1");
}

TEST_CASE("an op that falls back to the CPU gives no result for another device") {
  Runtime runtime({.library = FakeLibrary(), .device = "idle"});
  CHECK(runtime.Device() == "IDLE:0");
  const RunResult result = RunFake(runtime, "Echo");
  CHECK(result.kind == RunResult::Kind::kNotRun);
  CHECK_CONTAINS(result.message, "CPU:0 instead");
  CHECK_CONTAINS(ErrorOf([] { Runtime({.library = FakeLibrary(), .device = "GPU"}).Device(); }),
                 "has no device 'GPU'; it has CPU:0 and IDLE:0");
}

TEST_CASE("a library is refused only when a function that it lacks is needed") {
  Runtime runtime({.library = FakeLibrary()});
  CHECK(Echoes(runtime));
  CHECK_CONTAINS(ErrorOf([&] { runtime.LoadPlugin(FakeLibrary()); }),
                 "the library has no TF_LoadPluggableDeviceLibrary");
}

TEST_CASE("the worker outlives the thread that started it") {
  std::optional<Runtime> runtime;
  std::thread([&] { runtime.emplace(RuntimeOptions{.library = FakeLibrary()}); }).join();
  CHECK(Echoes(*runtime));
}

TEST_CASE("the worker ends with its parent's pipe, even inside a kernel") {
  std::string requests(wire::Writer(wire::kOpen).Bytes(FakeLibrary()).Frame());
  requests += wire::Writer(wire::kPrepare).Frame();
  requests += EncodeCall(MakeCall(FakeOp("Hang"), {}, {SomeFloats()}), wire::kCpu).Frame();
  Subprocess worker({.arguments = {SiblingProgram("opcompat-worker")}});
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  worker.Send(requests);
  while (worker.output().empty()) REQUIRE(worker.Pump(deadline) == Subprocess::Progress::kMore);
  worker.CloseInputWhenSent();
  while (worker.Pump(deadline) == Subprocess::Progress::kMore) continue;
  CHECK(worker.Wait(deadline) == 0);
}

TEST_CASE("the worker needs neither protobuf nor a shared libstdc++") {
  const std::string needs =
      RunProcess({.arguments = {"ldd", SiblingProgram("opcompat-worker")}}).output;
  CHECK_CONTAINS(needs, "libc.so");
  for (const char* name : {"protobuf", "libstdc++", "libgcc", "san.so"}) CHECK_LACKS(needs, name);
}

TEST_CASE("a file that is no TensorFlow library gets an error that says so") {
  const TempFolder folder;
  const auto error_of = [](const RuntimeOptions& options) {
    return ErrorOf([&] { Runtime runtime(options); });
  };
  CHECK(error_of({.library = "absent.so"}) == "cannot load absent.so: No such file or directory");
  CHECK_CONTAINS(error_of({.library = folder.path()}), "it is not a file");
  const std::string text = folder.Write("text.so", std::string(100, 'x'));
  CHECK_CONTAINS(error_of({.library = text}),
                 text + ": invalid ELF header; expected a TensorFlow library");
  const std::string empty = folder.Write("empty.so", "");
  CHECK(error_of({.library = FakeLibrary(), .loads = {empty}}) ==
        "cannot load " + empty + ": file too short");
  CHECK_CONTAINS(error_of({.library = FakeLibrary(), .worker = "/bin/true"}), "exited with code 0");
}

TEST_CASE("a library is known by its name") {
  for (const char* path : {"my_ops.so", "lib/libtensorflow_cc.so.2", "a.so.2.19.1"}) {
    CHECK(IsLibraryPath(path));
  }
  for (const char* path : {"ops.pbtxt", "a.so/ops.pb", "a.so.pbtxt", "a.sources", "also"}) {
    CHECK_FALSE(IsLibraryPath(path));
  }
}

}  // namespace
}  // namespace opcompat
