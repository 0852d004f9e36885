"""Runs the built programs."""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).resolve().parent.parent / "build" / "bin"


@dataclass
class Run:
    seconds: float
    peak_mb: float
    summary: dict[str, Any]


def run(*words: object) -> Run:
    with tempfile.NamedTemporaryFile("r") as peak:
        timer = [str(Path(sys.executable).with_name("time")), "-f", "%M", "-o", peak.name]
        began = time.perf_counter()
        done = subprocess.run([*timer, *map(str, words), "--json"], capture_output=True)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            sys.exit(done.stderr.decode())
        return Run(seconds, int(peak.read()) / 1024, json.loads(done.stdout))


def tripcast(*words: object) -> Run:
    return run(PROGRAMS / "tripcast", *words)


def simulate(kind: str, folder: Path, *sizes: object) -> list[object]:
    folder.mkdir(exist_ok=True)
    subprocess.run([PROGRAMS / "tripcast_simulate", kind, folder, *map(str, sizes)], check=True)
    words: list[object] = ["--zones", folder / "zones.geojson"]
    if kind == "od":
        words += ["--probe", folder / "probe.parquet"]
        for name in ("cameras", "loops", "metro_entries", "metro_exits"):
            words += ["--sensors", folder / f"{name}.parquet"]
    return words
