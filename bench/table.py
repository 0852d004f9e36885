"""Prints the table of docs/timings.md."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from jobs import GROUPS, Job
from programs import PROGRAMS, Run, run

TINY, USUAL, TENFOLD = range(3)
SHELL = [PROGRAMS / "tripcast"]
PYTHON = ["env", f"PYTHONPATH={PROGRAMS.parent / 'python'}", sys.executable, Path(__file__).with_name("python_job.py")]


def measure(program: Sequence[object], job: Job, *more: str) -> Run:
    """A Python program is not charged for starting, nor for its imports."""
    runs = [run(*program, *line.split(), *more) for line in job.lines]
    seconds = sum(one.summary.get("work_seconds", one.seconds) for one in runs)
    return Run(seconds, max(one.peak_mb for one in runs), {})


def cells(job: Job, size: int, peer: str | None) -> list[str]:
    # The peer goes first, so that later jobs read tripcast's outputs.
    theirs = None
    if peer and job.has_peer and size == USUAL:
        theirs = measure(shlex.split(peer.format(tool=job.name.split()[0])), job)
    shell, python = measure(SHELL, job), measure(PYTHON, job)
    found = [f"{shell.seconds:.2f}, {python.seconds:.2f}"]
    if size == USUAL:
        found.append(f"{theirs.seconds / shell.seconds:.1f}x" if theirs else "")
        found.append(f"{measure(SHELL, job, '--threads', '1').seconds / shell.seconds:.1f}x")
    if size == TENFOLD:
        found.append(f"{shell.peak_mb:,.0f}, {python.peak_mb:,.0f}")
    return found


def table(folder: Path, options: argparse.Namespace) -> bool:
    print("| Job | Tiny, s | Usual, s | Against the peer | Against one thread | Tenfold, s | Its peak, MB |")
    print("|---" * 7 + "|")
    for group in GROUPS:
        if options.group and group.__name__ not in options.group:
            continue
        rows: dict[str, list[str]] = {}
        for size in (TINY, USUAL, TENFOLD):
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, chdir(scratch):
                for job in group(size):
                    print(f"{job.name}, size {size + 1} of 3", file=sys.stderr)
                    rows.setdefault(job.name, []).extend(cells(job, size, options.peer))
        for name, row in rows.items():
            print("|", " | ".join([name, *row]), "|", flush=True)
    return True
