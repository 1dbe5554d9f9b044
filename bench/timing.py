"""Times commands side by side. Rounds alternate, so that a busy spell slows every side alike."""

import pathlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence

ROOT = pathlib.Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"

Command = Sequence[str | pathlib.Path]


def run(command: Command, folder: str | pathlib.Path | None = None) -> None:
    """Runs a command quietly. Exit 1 is a verdict; anything higher is a failure."""
    result = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if result.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(map(str, command))} failed: {result.stderr.decode()}")


def median_seconds(actions: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The median wall time of each action."""
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(rounds):
        for action, own_times in zip(actions, times, strict=True):
            start = time.perf_counter()
            action()
            own_times.append(time.perf_counter() - start)
    return [statistics.median(own_times) for own_times in times]


def peak_mebibytes(command: Command, folder: str | pathlib.Path | None = None) -> float:
    """Peak resident memory, by GNU time: a child of this process would count Python's own."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "-q", "-f", "%M", "-o", report.name, *command], folder)
        return int(report.read()) / 1024
