"""Times small forecasts from Python, and jobs on Dask. `./run python bench/from_python.py` runs it."""

import statistics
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
from programs import simulate

import tripcast
import tripcast.dask


def seconds(work: Callable[..., object], *words: Any, **named: Any) -> float:
    began = time.perf_counter()
    work(*words, **named)
    return time.perf_counter() - began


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
    simulate("gps", Path("gps"), 20_000)
    simulate("taps", Path("taps"), 200_000)
    simulate("buses", Path("buses"), 20, 15)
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
        holds = small_forecasts()
        on_dask()
    sys.exit(0 if holds else "short of target")
