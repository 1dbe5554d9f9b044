"""inspect_tflite.py FOLDER: tries TFLite files in the interpreter of this Python for `opcompat capture`.

FOLDER/probes.json lists the files, each as hexadecimal text with the steps to take. The script writes a line for each
to FOLDER/outcomes.jsonl, or the one line "null" if TensorFlow has no interpreter. It must also run in Python 2.7, so
its types are comments.
"""

import binascii
import importlib
import json
import os
import resource
import signal
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401 (ruff does not read type comments)

SECONDS_FOR_PROBE = 30


def find_interpreter():
    # type: () -> Any
    """Returns a function that opens a file. XNNPACK is left out, since builds differ in having it."""
    tensorflow = importlib.import_module("tensorflow")
    lite = getattr(tensorflow, "lite", None) or getattr(getattr(tensorflow, "contrib", None), "lite", None)
    interpreter = getattr(lite, "Interpreter", None)
    if interpreter is None:
        return None
    options = {}
    resolvers = getattr(getattr(lite, "experimental", None), "OpResolverType", None)
    if resolvers:
        options["experimental_op_resolver_type"] = resolvers.BUILTIN_WITHOUT_DEFAULT_DELEGATES

    def open_file(content):
        # type: (bytes) -> Any
        opened = interpreter(model_content=content, **options)
        # The interpreters in contrib report a file that they cannot open only at the next step.
        if not hasattr(tensorflow, "lite"):
            opened.allocate_tensors()
        return opened

    return open_file


def feed_ones(interpreter):
    # type: (Any) -> None
    """The Python binding cannot feed some types that kernels take, such as bfloat16. Those inputs stay unset."""
    numpy = importlib.import_module("numpy")
    try:
        for tensor in interpreter.get_input_details():
            interpreter.set_tensor(tensor["index"], numpy.ones(tensor["shape"], tensor["dtype"]))
    except (TypeError, ValueError):
        pass


def run_probe(open_file, probe):
    # type: (Any, dict[str, Any]) -> dict[str, Any]
    numpy = importlib.import_module("numpy")
    outcome = {"opens": False, "runs": False, "message": "", "output": ""}  # type: dict[str, Any]
    try:
        content = binascii.unhexlify(probe["file"])
        interpreter = open_file(content)
        outcome["opens"] = True
        if probe["runs"]:
            interpreter.allocate_tensors()
            feed_ones(interpreter)
            # The oldest interpreters return False instead of raising an error.
            outcome["runs"] = interpreter.invoke() is not False
        if outcome["runs"] and probe["reads"]:
            output = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
            outcome["output"] = " ".join(format(float(value), ".3g") for value in numpy.ravel(output))
    except Exception as error:
        outcome["message"] = " ".join(str(error).split())[:300]
    return outcome


def inspect(probes, path):
    # type: (list[dict[str, Any]], str) -> None
    open_file = find_interpreter()
    with open(path, "a") as outcomes:
        if open_file is None:
            outcomes.write("null\n")
            return
        # A forked child may use the interpreter, because importing TensorFlow starts none of its threads.
        done = 0
        while done < len(probes):
            child = os.fork()
            if child == 0:
                for probe in probes[done:]:
                    signal.alarm(SECONDS_FOR_PROBE)
                    outcomes.write(json.dumps(run_probe(open_file, probe)) + "\n")
                    outcomes.flush()
                os._exit(0)
            os.waitpid(child, 0)
            with open(path) as written:
                finished = len(written.readlines())
            # An earlier probe may have corrupted the process, so a crash counts only if the probe ran first.
            if finished == done:
                outcomes.write(json.dumps({"crashes": True}) + "\n")
                outcomes.flush()
                finished += 1
            done = finished


def main(folder):
    # type: (str) -> None
    # Some kernels abort on a node that they do not support, which must not leave core files behind.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with open(os.path.join(folder, "probes.json")) as probes:
        inspect(json.load(probes), os.path.join(folder, "outcomes.jsonl"))


if __name__ == "__main__":
    main(sys.argv[1])
