"""Prints, as JSON, where this Python's TensorFlow is, or null if it has none. TensorFlow is not imported.

The stamp changes whenever the package is installed again. This is a file, and not an argument of `python -c`, so that a
folder named tensorflow in the working folder is not taken for the package.
"""

import glob
import importlib.util
import json
import os
import sys


def describe(folder: str) -> object:
    def find(*patterns: str) -> "list[str]":
        return [path for pattern in patterns for path in sorted(glob.glob(os.path.join(glob.escape(folder), pattern)))]

    # conda-forge keeps the libraries in the environment's lib folder, three levels up.
    libraries = find("libtensorflow_cc.so.[0-9]", "../../../libtensorflow_cc.so.[0-9]")
    files = [os.stat(path) for path in find("__init__.py", "*.so*", "python/*.so") + libraries if os.path.exists(path)]
    return {
        "folder": folder,
        "library": os.path.normpath(libraries[0]) if libraries else "",
        "stamp": " ".join(f"{file.st_size}@{file.st_ctime_ns}" for file in files),
    }


spec = importlib.util.find_spec("tensorflow")
json.dump(describe(os.path.dirname(spec.origin)) if spec and spec.origin and spec.has_location else None, sys.stdout)
