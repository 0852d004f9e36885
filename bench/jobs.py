"""Every command and method, on simulated inputs of three sizes: tiny, usual and ten times the usual."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
from programs import simulate, tripcast


@dataclass
class Job:
    name: str
    lines: list[str]
    has_peer: bool = False


def learned(tool: str, methods: str, fit: str, predict: str, peers: str) -> Iterator[Job]:
    for method in methods.split():
        model = f"{method}.model"
        lines = [
            f"{tool} fit {fit} --method {method} --out {model}",
            f"{tool} predict {model} {predict} --out forecast.parquet",
        ]
        yield Job(f"{tool} fit + predict, {method}", lines, method in peers.split())


def as_csv(name: str) -> None:
    pyarrow.csv.write_csv(pyarrow.parquet.read_table(f"{name}.parquet"), f"{name}.csv")


def gps(size: int) -> Iterator[Job]:
    simulate("gps", Path(), (20, 1000, 10_000)[size])
    pyarrow.parquet.write_table(pyarrow.parquet.read_table(sorted(map(str, Path().glob("gps_*")))), "gps.parquet")
    as_csv("gps")
    rest = "--zones zones.geojson --out trips.parquet"
    yield Job("od trips", [f"od trips gps.parquet {rest}"])
    yield Job("od trips, CSV", [f"od trips gps.csv {rest}"])
    yield Job("od trips, report", [f"od trips gps.parquet {rest} --report r.html"])
    yield Job("od matrix", ["od matrix trips.parquet --out od.parquet"])


def od(size: int) -> Iterator[Job]:
    sources = " ".join(map(str, simulate("od", Path(), (8, 30, 95)[size])))
    hidden = pyarrow.parquet.read_table("survey.parquet")["origin"].unique()[::4]
    methods = "gravity knn forest lightgbm mlp cnn auto"
    pyarrow.parquet.write_table(pyarrow.table({"origin": hidden}), "unknown.parquet")
    yield from learned(
        "od", methods, f"survey.parquet {sources} --unknown unknown.parquet", sources, "knn forest lightgbm auto"
    )
    yield Job("od predict, report", [f"od predict auto.model {sources} --out forecast.parquet --report r.html"])
    yield Job("od evaluate, lightgbm", [f"od evaluate survey.parquet {sources} --method lightgbm"])
    yield Job("od compare", ["od compare forecast.parquet survey.parquet --zones zones.geojson"], True)
    yield Job("od convert, to OMX", ["od convert forecast.parquet --out od.omx"])
    yield Job("od convert, to CSV", ["od convert od.omx --out od.csv"])
    yield Job("od convert, to xlsx", ["od convert forecast.parquet --out od.xlsx"])
    yield Job("od convert, from xlsx", ["od convert od.xlsx --out od.parquet"])


def counts(size: int) -> Iterator[Job]:
    simulate("counts", Path(), (1, 10, 100)[size])
    as_csv("counts")
    Path("holidays.csv").write_text("date,name\n" + "".join(f"{y}-12-25,Christmas\n" for y in range(2023, 2026)))
    days = "--holidays holidays.csv"
    yield Job("counts tidy, CSV", ["counts tidy counts.csv --out tidy.parquet"])
    yield Job("counts patterns, report", [f"counts patterns counts.parquet {days} --out days.csv --report r.html"])
    year = f"{days} --from 2025-01-01 --to 2025-12-31"
    yield from learned("counts", "forest logistic", f"counts.parquet {days} --patterns 9", year, "forest")
    yield from learned("counts", "auto", f"counts.parquet {days}", year, "auto")
    yield Job("counts evaluate, report", [f"counts evaluate counts.parquet {days} --report r.html"])


def metro(size: int) -> Iterator[Job]:
    simulate("metro", Path(), 21, *((2, 2), (4, 5), (6, 11))[size])
    Path("holidays.csv").write_text("date,name\n2025-01-01,New Year\n")
    flows = "flows.parquet --holidays holidays.csv"
    day = f"{flows} --from 2025-03-21T05:00 --to 2025-03-21T23:45"
    yield from learned("metro", "average pca-knn auto", f"{flows} --horizons 1 --delay-slots 4", day, "auto pca-knn")
    yield Job("metro evaluate, report", [f"metro evaluate {flows} --report r.html"])
    stations = f"metro stations {flows} --links links.csv --out use.csv"
    yield Job("metro stations", [stations], True)
    yield Job("metro stations, report", [f"{stations} --stations stations.csv --report r.html"])
    yield Job("metro what-if", ["metro what-if flows.parquet --links links.csv --new-links ring.csv --out change.csv"])


def taps(size: int) -> Iterator[Job]:
    simulate("taps", Path(), (100, 20_000, 200_000)[size])
    yield Job(
        "metro chain", ["metro chain taps.parquet --stations stations.csv --day-start 04:00 --out trips.parquet"], True
    )


def buses(size: int) -> Iterator[Job]:
    simulate("buses", Path(), *((1, 1), (1, 3), (10, 3))[size])
    shutil.make_archive("gtfs", "zip", "gtfs")
    yield Job(
        "eta arrivals", ["eta arrivals positions.parquet --gtfs gtfs.zip --radius 50 --out arrivals.parquet"], True
    )
    fit, day = "arrivals.parquet --timezone Europe/Berlin", f"2025-03-0{(3, 5, 5)[size]}T16:00Z"
    methods = "history linear ann lstm-base lstm lightgbm auto"
    yield from learned("eta", methods, fit, f"arrivals.parquet --from {day}", "auto linear")
    yield Job("eta evaluate, auto, report", [f"eta evaluate {fit} --method auto --report r.html"])


def choices(size: int) -> Iterator[Job]:
    simulate("survey", Path(), (20, 300, 3000)[size])
    fit = "choices.parquet --attributes time,congestion,environment --constants A,B"
    yield from learned("choice", "logit anfis auto", fit, "choices.parquet", "logit anfis auto")
    yield Job("choice what-if", ["choice what-if auto.model choices.parquet --change B:time=-20%"])
    yield Job("choice evaluate, report", [f"choice evaluate {fit} --report r.html"])


def roads(size: int) -> Iterator[Job]:
    simulate("roads", Path(), (9, 100, 316)[size])
    simulate("survey", Path(), 200)
    tripcast("choice", "fit", "choices.parquet", "--attributes", "time,congestion", "--out", "model")
    assign = "assign net.tntp trips.tntp --out flows.parquet"
    yield Job("assign, report", [f"{assign} --report r.html"])
    yield Job("assign, by a choice model", [f"{assign} --choice model"])


# Each writes its inputs to the current folder. Jobs run in order, since one may read what another wrote.
GROUPS: list[Callable[[int], Iterator[Job]]] = [gps, od, counts, metro, taps, buses, choices, roads]
