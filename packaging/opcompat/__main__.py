"""Replaces this process with the opcompat program that was installed together with this package."""

import os
import sys
from pathlib import Path


def main() -> None:
    # Each of pip's layouts has its bin folder in some folder above the package.
    programs = (folder / "bin/opcompat" for folder in Path(os.path.abspath(__file__)).parents)
    program = next(filter(Path.is_file, programs), None)
    if program is None:
        print("opcompat: error: the program is missing; install opcompat again", file=sys.stderr)
        sys.exit(2)
    # The word `installed` then means this Python's TensorFlow.
    os.environ.setdefault("OPCOMPAT_PYTHON", sys.executable)
    os.execv(program, ["opcompat", *sys.argv[1:]])


if __name__ == "__main__":
    main()
