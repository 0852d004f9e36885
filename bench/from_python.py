"""Times the Python module against the command line. `./run python bench/from_python.py` runs it."""

import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import pandas
import pyarrow.parquet
from distributed import Client
from programs import PROGRAMS, simulate

import tripcast
import tripcast.dask


def seconds(work: Callable[..., object], *words: Any, **named: Any) -> float:
    began = time.perf_counter()
    work(*words, **named)
    return time.perf_counter() - began


def against_shell(name: str, source: str, **options: Any) -> bool:
    """Each at its best of three: Parquet to Parquet in the shell, and Arrow to Arrow in Python."""
    function: Any = tripcast
    for word in name.split():
        function = getattr(function, word)
    words = [
        PROGRAMS / "tripcast",
        *name.split(),
        source,
        "--out",
        "out.parquet",
        *(f"--{key}={value}" for key, value in options.items()),
    ]
    shell = min(seconds(subprocess.run, words, check=True, capture_output=True) for _ in range(3))
    rows = pyarrow.parquet.read_table(source)
    python = min(seconds(lambda: getattr(function(rows, **options), "to_arrow", str)()) for _ in range(3))
    print(
        f"  {name:14}{rows.num_rows:>12,} rows: {python:.2f} s against {shell:.2f} s, {python / shell:.2f}x", flush=True
    )
    return python <= 1.1 * shell


def large_jobs() -> bool:
    for kind, *sizes in (
        ("gps", 20_000),
        ("counts", 200),
        ("taps", 200_000),
        ("buses", 20, 15),
        ("survey", 100_000),
        ("metro", 14),
    ):
        simulate(str(kind), Path(str(kind)), *sizes)
    pyarrow.parquet.write_table(
        pyarrow.parquet.read_table(sorted(map(str, Path("gps").glob("*.parquet")))), "gps.parquet"
    )
    tripcast.eta.arrivals("buses/positions.parquet", gtfs="buses/gtfs", out="arrivals.parquet")
    print("Python's time over the command line's, on simulated inputs")
    return all([
        against_shell("od trips", "gps.parquet", zones="gps/zones.geojson"),
        against_shell("counts fit", "counts/counts.parquet", holidays="DE-NW"),
        against_shell("metro chain", "taps/taps.parquet", stations="taps/stations.csv"),
        against_shell("metro fit", "metro/flows.parquet"),
        against_shell("eta arrivals", "buses/positions.parquet", gtfs="buses/gtfs"),
        against_shell("eta fit", "arrivals.parquet", gtfs="buses/gtfs"),
        against_shell("choice fit", "survey/choices.parquet", attributes="time,congestion,environment", method="logit"),
    ])  # fmt: skip


def small_forecasts() -> bool:
    tripcast.demo(out="demo")
    with chdir("demo"):
        arrivals, flows = (pandas.read_csv(name) for name in ("arrivals.csv", "metro_flows.csv"))
        zones = pandas.DataFrame(
            {"zone": range(6), "lat": [46 + i / 100 for i in range(6)], "lon": -30.0, "jobs": range(1, 7)}
        )
        survey = pandas.DataFrame(
            [(a, b, a + b + 1) for a in range(6) for b in range(6)], columns=["origin", "destination", "trips"]
        )
        calls: dict[str, tuple[Any, list[Any], dict[str, Any]]] = {
            "od, 6 zones": (tripcast.od.fit(survey, zones=zones), [], {"zones": zones}),
            "counts, a day": (tripcast.load("counts.model"), [], {"from_": "2025-01-02", "to": "2025-01-02"}),
            "metro, from a day": (tripcast.load("metro.model"), [flows[flows.time >= flows.time.max()[:10]]], {}),
            "eta, a run": (tripcast.load("eta.model"), [arrivals[-30:]], {"from_": "2025-03-06"}),
            "choice, 10 cases": (tripcast.load("choice.model"), [pandas.read_csv("interviews.csv")[:30]], {}),
        }
    print("A small predict on a loaded model, from pandas")
    medians = []
    for name, (model, inputs, options) in calls.items():
        medians.append(1e3 * statistics.median(seconds(model.predict, *inputs, **options) for _ in range(30)))
        print(f"  {name:20}{medians[-1]:.1f} ms")
    return max(medians) < 5


def on_dask() -> None:
    print("Dask, on two local workers of one thread: seconds of a worker for a million rows")
    jobs: list[tuple[Any, str, dict[str, Any]]] = [
        (tripcast.dask.od_trips, "gps", {"zones": "gps/zones.geojson"}),
        (tripcast.dask.metro_chain, "taps", {"stations": "taps/stations.csv"}),
        (tripcast.dask.eta_arrivals, "buses", {"gtfs": "buses/gtfs"}),
    ]
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        for job, folder, options in jobs:
            rows = sum(pyarrow.parquet.read_metadata(file).num_rows for file in Path(folder).glob("*.parquet"))
            print(f"  {job.__name__:14}{2e6 * seconds(job, folder, out=f'{folder}-out', **options) / rows:.2f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", tripcast.TripcastWarning)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        holds = [small_forecasts(), large_jobs()]
        on_dask()
    sys.exit(0 if all(holds) else "short of target")
