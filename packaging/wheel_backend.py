"""Puts an installed tree of opcompat into a wheel.

pip calls build_wheel and build_sdist (PEP 517). scripts/package runs: wheel_backend.py TREE OUT PLATFORM
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def project_version() -> str:
    return str(re.findall(r"project\(opcompat VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))[0])


def metadata() -> bytes:
    return (
        f"Metadata-Version: 2.1\nName: opcompat\nVersion: {project_version()}\n"
        "Summary: Compatibility checker for TensorFlow op definitions\n"
        "Requires-Python: >=3.6\nDescription-Content-Type: text/markdown\n\n"
    ).encode() + (ROOT / "README.md").read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(tree: Path, folder: Path, platform: str) -> str:
    """Returns the name of the file. `platform` is one tag, or several joined by dots."""
    stem = f"opcompat-{project_version()}"
    files = {f"opcompat/{path.name}": path.read_bytes() for path in sorted(ROOT.glob("packaging/opcompat/*.py"))}
    # pip puts `scripts` into PREFIX/bin and `data` into PREFIX. So the command is the program itself, which finds
    # its data as it does in the tarball, and no Python starts when it is run.
    scripts = f"{stem}.data/scripts/"
    files.update({scripts + path.name: path.read_bytes() for path in sorted(tree.glob("bin/*"))})
    for path in sorted(filter(Path.is_file, tree.glob("share/**/*"))):
        files[f"{stem}.data/data/{path.relative_to(tree)}"] = path.read_bytes()
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform.split("."))
    info = f"{stem}.dist-info"
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: opcompat\nRoot-Is-Purelib: false\n{tags}".encode()
    record = "".join(record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel_name = f"{stem}-py3-none-{platform}.whl"
    with zipfile.ZipFile(folder / wheel_name, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name.startswith(scripts) else 0o644)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel_name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip deletes its clone, and a program that was built with conda-forge's libraries goes on needing them.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    environment = {"OPCOMPAT_CONDA_PREFIX": str(cache / "opcompat/conda-forge"), **os.environ}
    with tempfile.TemporaryDirectory() as tree:
        subprocess.run([str(ROOT / "scripts/install"), tree], check=True, env=environment)
        return write_wheel(Path(tree), Path(wheel_directory), sysconfig.get_platform().replace("-", "_"))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"opcompat-{project_version()}"
    archive = Path(sdist_directory, f"{stem}.tar.gz").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        info = Path(scratch, "PKG-INFO")
        info.write_bytes(metadata())
        options = [f"--prefix={stem}/", f"--add-file={info}", f"--output={archive}"]
        subprocess.run(["git", "archive", *options, "HEAD"], check=True, cwd=ROOT)
    return archive.name


if __name__ == "__main__":
    write_wheel(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
