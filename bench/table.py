"""Prints the table of docs/timings.md."""

import argparse
import math
import shlex
import sys
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from jobs import GROUPS, Job
from programs import PROGRAMS, Run, run

TINY, USUAL, TENFOLD = range(3)
TRIES = 3
MOST_PYTHON_OVER_SHELL = 1.1  # on the tenfold inputs
SHELL = [PROGRAMS / "tripcast"]
PYTHON = ["env", f"PYTHONPATH={PROGRAMS.parent / 'python'}", sys.executable, Path(__file__).with_name("python_job.py")]


def measure(program: Sequence[object], job: Job, *more: str) -> Run:
    """A Python program is not charged for starting, nor for its imports."""
    runs = [run(*program, *line.split(), *more) for line in job.lines]
    seconds = sum(one.summary.get("work_seconds", one.seconds) for one in runs)
    return Run(seconds, max(one.peak_mb for one in runs), {})


def quickest(*runs: Run) -> Run:
    return min(runs, key=lambda one: one.seconds)


def is_python_slow(shell: Run, python: Run) -> bool:
    return python.seconds > MOST_PYTHON_OVER_SHELL * shell.seconds


def both_fronts(job: Job, size: int) -> tuple[Run, Run]:
    shell, python = measure(SHELL, job), measure(PYTHON, job)
    for _ in range(TRIES - 1):
        if size == TENFOLD and is_python_slow(shell, python):
            shell, python = quickest(shell, measure(SHELL, job)), quickest(python, measure(PYTHON, job))
    return shell, python


def ratios(job: Job, peer: str | None) -> list[str]:
    """Against the peer and against one thread. They take turns, so that a slow spell of the machine hits all."""
    ways: dict[str, tuple[Sequence[object], list[str]]] = {
        "one thread": (SHELL, ["--threads", "1"]),
        "shell": (SHELL, []),
    }
    if peer and job.has_peer:  # it goes first, so that the others read tripcast's outputs
        ways = {"peer": (shlex.split(peer.format(tool=job.name.split()[0])), []), **ways, "python": (PYTHON, [])}
    best: dict[str, float] = {}
    for _ in range(TRIES):
        for name, (program, more) in ways.items():
            best[name] = min(best.get(name, math.inf), measure(program, job, *more).seconds)
        if best["shell"] > 1:
            break
    against_peer = (
        f"{best['peer'] / best['shell']:.1f}x, {best['peer'] / best['python']:.1f}x" if "peer" in best else ""
    )
    return [against_peer, f"{best['one thread'] / best['shell']:.1f}x"]


def table(folder: Path, options: argparse.Namespace) -> bool:
    print("| Job | Tiny, s | Usual, s | Against the peer | Against one thread | Tenfold, s | Its peak, MB |")
    print("|---" * 7 + "|")
    slow = []
    for group in GROUPS:
        if options.group and group.__name__ not in options.group:
            continue
        rows: dict[str, list[str]] = {}
        for size in (TINY, USUAL, TENFOLD):
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, chdir(scratch):
                for job in group(size):
                    print(f"{job.name}, size {size + 1} of 3", file=sys.stderr)
                    shell, python = both_fronts(job, size)
                    row = rows.setdefault(job.name, [])
                    row.append(f"{shell.seconds:.2f}, {python.seconds:.2f}")
                    if size == USUAL:
                        row += ratios(job, options.peer)
                    if size == TENFOLD:
                        row.append(f"{shell.peak_mb:,.0f}, {python.peak_mb:,.0f}")
                        slow += [job.name] if is_python_slow(shell, python) else []
        for name, row in rows.items():
            print("|", " | ".join([name, *row]), "|", flush=True)
    for name in slow:
        print(f"{name}: Python takes over {MOST_PYTHON_OVER_SHELL} times as long as the command line")
    return not slow
