"""inspect_tensorflow.py FOLDER [MODULE...]: records the TensorFlow of this Python for `opcompat capture`.

FOLDER holds the probes 0.pb, 1.pb and so on, which are GraphDefs. The script imports TensorFlow and each MODULE, and
adds ops.pb, kernels.pb, kernels_after_probes.pb, empty_graph.pb, package.json and outcomes.jsonl to FOLDER. It calls
the C API, because that has stayed the same while the Python API changed. It must also run in Python 2.7, so its types
are comments.
"""

import ctypes
import importlib
import json
import os
import re
import signal
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401 (ruff does not read type comments)

SECONDS_FOR_PROBE = 60
FETCHED_NODE = b"y"
Pointer = ctypes.c_void_p


class Buffer(ctypes.Structure):
    _fields_ = [("data", Pointer), ("length", ctypes.c_size_t), ("deallocator", Pointer)]


class Output(ctypes.Structure):
    _fields_ = [("operation", Pointer), ("index", ctypes.c_int)]


class StatusError(Exception):
    pass


class CApi:
    """The C API of the TensorFlow that has been imported. Nothing is freed, since the process is short-lived."""

    def __init__(self):
        # type: () -> None
        # Which of the package's extension modules links to the C API depends on the release.
        for name, module in sorted(sys.modules.items()):
            if re.search(r"(^|\.)_pywrap_(tensorflow_internal|tf_session)$", name) and module is not None:
                self.library = ctypes.CDLL(module.__file__)
                if self.has("TF_GetAllOpList"):
                    return
        sys.exit("its TensorFlow does not export the C API; those before 1.3 do not")

    def has(self, name):
        # type: (str) -> bool
        return hasattr(self.library, name)

    def call(self, name, *arguments):
        # type: (str, Any) -> Any
        function = getattr(self.library, name)
        function.restype = Pointer
        return Pointer(function(*arguments))

    def checked(self, name, *arguments):
        # type: (str, Any) -> Any
        """Calls a function whose last argument is a status, and raises StatusError if it fails."""
        status = self.call("TF_NewStatus")
        result = self.call(name, *(arguments + (status,)))
        if self.library.TF_GetCode(status) != 0:
            raise StatusError(ctypes.string_at(self.call("TF_Message", status)))
        return result


def bytes_of(buffer):
    # type: (Any) -> bytes
    contents = ctypes.cast(buffer, ctypes.POINTER(Buffer)).contents
    return ctypes.string_at(contents.data, contents.length)


def read(folder, name):
    # type: (str, str) -> bytes
    with open(os.path.join(folder, name), "rb") as file:
        return file.read()


def write(folder, name, data, mode="wb"):
    # type: (str, str, bytes, str) -> None
    with open(os.path.join(folder, name), mode) as file:
        file.write(data)


def optional_module(name):
    # type: (str) -> Any
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def describe_package(version):
    # type: (str) -> dict[str, Any]
    """Returns what only the Python package can tell."""
    # tf.load_op_library names the module that it generates after a hash, and gives it a function for each op.
    generated = [module for name, module in list(sys.modules.items()) if re.match("[0-9a-f]{32,}$", name)]
    package = {
        "version": version,
        "names_in_op_libraries": [
            name
            for module in generated
            for name, value in vars(module).items()
            if getattr(value, "__module__", None) == module.__name__
        ],
        "saved_object_kinds": [],
    }  # type: dict[str, Any]
    objects = optional_module("tensorflow.core.protobuf.saved_object_graph_pb2")
    if objects:
        package["saved_object_kinds"] = [
            field.name for field in objects.SavedObject.DESCRIPTOR.oneofs_by_name["kind"].fields
        ]
    stablehlo = optional_module("tensorflow.compiler.mlir.stablehlo.stablehlo")
    if hasattr(stablehlo, "get_minimum_version"):
        package["stablehlo"] = [stablehlo.get_minimum_version(), stablehlo.get_current_version()]
    return package


def list_kernels(api, folder, name):
    # type: (CApi, str, str) -> None
    if api.has("TF_GetAllRegisteredKernels"):
        write(folder, name, bytes_of(api.checked("TF_GetAllRegisteredKernels")))


def record_outcome(folder, probe, outcome, message=b""):
    # type: (str, int, str, bytes) -> None
    line = json.dumps({"probe": probe, "outcome": outcome, "message": message.decode("utf-8", "replace")})
    write(folder, "outcomes.jsonl", line.encode("ascii") + b"\n", "ab")


def run_probe(api, folder, probe):
    # type: (CApi, str, int) -> None
    """Records each stage before it starts, so that the last line of a probe is right even after a crash."""
    data, config = read(folder, str(probe) + ".pb"), read(folder, "config.pb")
    graph = api.call("TF_NewGraph")
    stage = "import-fails"
    try:
        record_outcome(folder, probe, stage)
        buffer = api.call("TF_NewBufferFromString", data, ctypes.c_size_t(len(data)))
        api.checked("TF_GraphImportGraphDef", graph, buffer, api.call("TF_NewImportGraphDefOptions"))
        fetch = Output(api.call("TF_GraphOperationByName", graph, FETCHED_NODE), 0)
        if fetch.operation:
            stage = "run-fails"
            record_outcome(folder, probe, stage)
            options = api.call("TF_NewSessionOptions")
            api.checked("TF_SetConfig", options, config, ctypes.c_size_t(len(config)))
            session = api.checked("TF_NewSession", graph, options)
            fetches = (ctypes.byref(fetch), ctypes.byref(Pointer()), 1)
            api.checked("TF_SessionRun", session, None, None, None, 0, *(fetches + (None, 0, None)))
            api.checked("TF_DeleteSession", session)
        record_outcome(folder, probe, "passes")
    except StatusError as error:
        record_outcome(folder, probe, stage, error.args[0])


def inspect(folder, modules, probe):
    # type: (str, list[str], int) -> None
    """Imports TensorFlow, lists what it registers, and runs the probes from `probe` on."""
    package = describe_package(importlib.import_module("tensorflow").__version__)
    # The working folder comes last, so that a checkout of TensorFlow there cannot hide the installed one.
    if modules:
        sys.path.append(os.getcwd())
    for module in modules:
        importlib.import_module(module)
    api = CApi()
    write(folder, "ops.pb", bytes_of(api.call("TF_GetAllOpList")))
    list_kernels(api, folder, "kernels.pb")
    empty_graph = api.call("TF_NewBuffer")
    api.checked("TF_GraphToGraphDef", api.call("TF_NewGraph"), empty_graph)
    write(folder, "empty_graph.pb", bytes_of(empty_graph))
    while os.path.exists(os.path.join(folder, str(probe) + ".pb")):
        signal.alarm(SECONDS_FOR_PROBE)
        run_probe(api, folder, probe)
        probe += 1
    list_kernels(api, folder, "kernels_after_probes.pb")
    write(folder, "package.json", json.dumps(package).encode("ascii"))


def main(folder, modules):
    # type: (str, list[str]) -> None
    """Inspects in a child process, and goes on in a new one after a probe crashes or hangs.

    Each child imports TensorFlow itself, because a process that has its threads cannot safely fork.
    """
    write(folder, "outcomes.jsonl", b"")
    first = 0
    while True:
        earlier_outcomes = read(folder, "outcomes.jsonl")
        child = os.fork()
        if child == 0:
            inspect(folder, modules, first)
            os._exit(0)
        status = os.waitpid(child, 0)[1]
        if os.WIFEXITED(status):
            sys.exit(os.WEXITSTATUS(status))
        outcomes = read(folder, "outcomes.jsonl")
        if outcomes == earlier_outcomes:
            sys.exit("its TensorFlow died of signal " + str(os.WTERMSIG(status)))
        # An earlier probe may have corrupted the process, so a crash counts only if the probe ran first.
        last = json.loads(outcomes.splitlines()[-1].decode("ascii"))["probe"]
        if os.WTERMSIG(status) in (signal.SIGALRM, signal.SIGKILL):
            record_outcome(folder, last, "undecided")
        first = last + 1 if last == first else last


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
