"""Ordinary accidents and hostile files, against the real program under limits."""

import gzip
import os
import re
import resource
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import pandas
import pytest
from conftest import PROGRAM, shell


def attempt(line, most_file_bytes=300 << 20):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_file_bytes, most_file_bytes))
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    words = line.split() if isinstance(line, str) else line
    done = subprocess.run(
        [PROGRAM, *words, "--threads", "2"], capture_output=True, text=True, preexec_fn=limit, timeout=200
    )
    assert done.returncode in (0, 2, 3), done.stderr
    assert "out of memory" not in done.stderr
    return done


def excerpt(source, keep):
    rows = pandas.read_csv(source, dtype=str)
    keep(rows).to_csv("in.csv", index=False)


ZONES = "--zones zones.geojson"
DATED = [
    ("gps.csv", f"od trips in.csv {ZONES} --out out.csv"),
    ("trips.csv", "od matrix in.csv --out out.csv"),
    ("trips.csv", "od matrix in.csv --slot 15m --out out.csv"),
    ("loops.csv", f"od fit survey.csv {ZONES} --sensors in.csv --method gravity --out model"),
    ("counts.csv", "counts fit in.csv --method logistic --patterns 3 --out model"),
    ("taps.csv", "metro chain in.csv --stations stations.csv --out out.csv --flows flows.csv"),
    ("metro_flows.csv", "metro fit in.csv --method average --out model"),
    ("metro_flows.csv", "metro stations in.csv --links links.csv --out out.csv"),
    ("positions.csv", "eta arrivals in.csv --gtfs gtfs --out out.csv"),
    ("arrivals.csv", "eta fit in.csv --gtfs gtfs --method history --out model"),
]


@pytest.mark.parametrize("year", ["1970", "2099"])
@pytest.mark.parametrize(("source", "line"), DATED)
def test_a_stray_date_allocates_no_century(source, line, year):
    def with_stray(rows):
        return pandas.concat([rows[:40_000], rows[5:6].replace(r"^20\d\d-", f"{year}-", regex=True)])

    excerpt(source, with_stray)
    done = attempt(line)
    assert done.returncode == 0 or "stray" in done.stderr


def first(column, count=1):
    return lambda rows: rows[rows[column].str[:10].isin(rows[column].str[:10].unique()[:count])]


def constant(column):
    return lambda rows: rows[:3000].assign(**{column: "5"})


def head(count):
    return lambda rows: rows[:count]


def flows_of(*methods):
    return [
        f"metro fit in.csv --method {one} --out model && metro predict model in.csv --out out.csv" for one in methods
    ]


OD = [
    f"od fit in.csv {ZONES} --method {one} --out model && od predict model {ZONES} --out out.csv"
    for one in ("auto", "gravity", "knn", "forest", "lightgbm")
]
COUNTS = [
    f"counts fit in.csv --method {one} --out model && counts predict model --out out.csv"
    for one in ("auto", "forest", "logistic")
]
ETA = [
    f"eta fit in.csv --gtfs gtfs --method {one} --out model && eta predict model in.csv --from 2025-01-01 --out out.csv"
    for one in ("auto", "linear", "lstm")
]
CHOICE = [
    f"choice fit in.csv --attributes time,congestion {one} --out model && choice predict model in.csv --out out.csv"
    for one in ("", "--method logit", "--method anfis", "--textbook")
]
REPORT = "--report r.html"
SCARCE = [
    (
        "survey.csv",
        [head(1), first("origin")],
        [*OD, f"od evaluate in.csv {ZONES} --method auto {REPORT}", f"od compare in.csv in.csv {ZONES} {REPORT}"],
    ),
    (
        "counts.csv",
        [head(1), first("time"), first("time", 8), constant("count")],
        [*COUNTS, f"counts patterns in.csv --out out.csv {REPORT}", f"counts evaluate in.csv {REPORT}"],
    ),
    (
        "metro_flows.csv",
        [head(1), first("time"), first("origin"), constant("trips")],
        [
            *flows_of("auto", "average", "pca-knn"),
            f"metro evaluate in.csv {REPORT}",
            f"metro stations in.csv --links links.csv --out out.csv {REPORT}",
        ],
    ),
    (
        "taps.csv",
        [head(1), first("card")],
        [f"metro chain in.csv --stations stations.csv --out out.csv --flows flows.csv {REPORT}"],
    ),
    ("arrivals.csv", [head(1), head(30), head(90)], [*ETA, f"eta evaluate in.csv --gtfs gtfs --method auto {REPORT}"]),
    (
        "interviews.csv",
        [head(3), head(36), first("alternative"), constant("time")],
        [*CHOICE, f"choice evaluate in.csv --attributes time,congestion --method anfis {REPORT}"],
    ),
    ("gps.csv", [head(1)], [f"od trips in.csv {ZONES} --out out.csv {REPORT}"]),
    ("trips.csv", [head(1)], [f"od matrix in.csv {ZONES} --out out.csv {REPORT}"]),
    ("positions.csv", [head(1)], [f"eta arrivals in.csv --gtfs gtfs --out out.csv {REPORT}"]),
]


@pytest.mark.parametrize(("source", "cuts", "jobs"), SCARCE, ids=[one[0] for one in SCARCE])
def test_too_little_data_gives_numbers_or_a_refusal(source, cuts, jobs):
    faults = []
    for index, cut in enumerate(cuts):
        excerpt(source, cut)
        for job in jobs:
            Path("out.csv").unlink(missing_ok=True)
            for line in job.split(" && "):
                done = attempt(line)
                if re.search(r"\b(nan|inf)\b", done.stdout + done.stderr, re.I):
                    faults.append((index, line, done.stdout[:200] + done.stderr))
                if done.returncode != 0:
                    break
            if (
                done.returncode == 0
                and " predict " in job
                and pandas.read_csv("out.csv").replace(float("inf"), None).isna().any(axis=None)
            ):
                faults.append((index, job, "a blank forecast"))
    assert faults == []


def folder_state():
    return {path: path.stat().st_mtime_ns for path in Path().iterdir()}


@pytest.mark.parametrize(
    "line",
    [f"od convert survey.csv --out out.{kind}" for kind in ("csv", "csv.gz", "parquet", "xlsx", "omx")]
    + [
        f"od fit survey.csv {ZONES} --method knn --out od.model",
        f"od convert survey.csv {ZONES} --hours 8 --out out.tntp {REPORT}",
    ],
)
def test_a_full_disk_changes_nothing(line):
    before = folder_state()
    assert attempt(line, most_file_bytes=20_000).returncode == 3
    assert folder_state() == before


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_job_that_is_stopped_while_writing_harms_nothing(how):
    os.mkdir("spill")
    before = Path("forecast.csv").read_bytes()
    line = "counts predict counts.model --from 2025-01-01 --to 2033-12-31 --out forecast.csv --temp-dir spill"
    with subprocess.Popen([PROGRAM, *line.split()], stderr=subprocess.DEVNULL) as job:
        while job.poll() is None and not any(path.stat().st_size for path in Path().glob(".tripcast-partial-*/*")):
            time.sleep(0.002)
        assert [path.stat().st_mode & 0o77 for path in Path().glob(".tripcast-partial-*")] == [0]
        job.send_signal(how)
    assert job.returncode in (-signal.SIGKILL, 130)
    assert Path("forecast.csv").read_bytes() == before
    shell("counts predict counts.model --out forecast.csv")
    assert list(Path().glob(".tripcast-partial-*")) == os.listdir("spill") == []


@pytest.mark.parametrize(
    "line",
    ["od convert survey.csv --out ./survey.csv", f"assign roads matrix.csv --hour 8 {ZONES} --out roads/link.csv"],
)
def test_no_output_replaces_an_input(line):
    assert "is an input" in attempt(line).stderr


def test_bombs_are_refused():
    zeros = (b"0" * 4095 + b"\n") * 70_000
    Path("bomb.csv.gz").write_bytes(gzip.compress(zeros, 6))
    shell("od convert survey.csv --out sound.xlsx")
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as feed:
        feed.writestr("stops.txt", zeros)
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as book, zipfile.ZipFile("sound.xlsx") as sound:
        for name in sound.namelist():
            book.writestr(name, sound.read(name).replace(b"<v>", b"<v>" + zeros, 1))
    for line in ("od convert bomb.csv.gz", "od convert bomb.xlsx", "eta arrivals positions.csv --gtfs bomb.zip"):
        assert "unpacks to over" in attempt(f"{line} --out out.csv").stderr


def test_endless_lines_and_nesting_are_refused():
    Path("line.csv").write_text("origin,destination,trips\n1,2,3\n" + "x" * (40 << 20))
    Path("line.tntp").write_text("Origin 1\n" + "x" * (40 << 20))
    Path("deep.geojson").write_text('{"type": "FeatureCollection", "features": ' + "[" * 1_000_000)
    for line in ("od convert line.csv", "od convert line.tntp", "od convert survey.csv --zones deep.geojson"):
        done = attempt(f"{line} --out out.csv")
        assert done.returncode == 3
        assert len(done.stderr) < 1000


def test_hostile_text_stays_text_and_comes_back():
    ids = [
        "=cmd|' /c calc'!A1",
        "+1",
        "@x",
        "-2+3",
        "'; DROP TABLE t; --",
        "</script><img src=x>",
        'a"b,c',
        "Хорошёво",
        "\x1b[2J",
    ]
    source = "it's [a]; $(x) *.parquet"
    pandas.DataFrame({"origin": ids, "destination": ids, "trips": 1.0, "x'\"); --": 0}).to_parquet(source)
    for name in ("o'1.csv", "o'2.parquet", "o'3.omx"):
        assert attempt(["od", "convert", source, "--out", name]).returncode == 0
        source = name
    assert "\x1b" not in attempt(["od", "convert", source, "--out", "back.parquet"]).stdout
    assert sorted(pandas.read_parquet("back.parquet").origin) == sorted(ids)
    assert not pandas.read_csv("o'1.csv").origin.str.match(r"[=@]|[+-].*\D").any()


def test_no_input_leads_to_another_file():
    Path("zones.vrt").write_text(
        '<OGRVRTDataSource><OGRVRTLayer name="zones"><SrcDataSource>zones.geojson</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>'
    )
    with zipfile.ZipFile("z.zip", "w") as packed:
        packed.write("zones.geojson")
    for zones in ("zones.vrt", "/vsizip/z.zip/zones.geojson"):
        assert attempt(f"od convert survey.csv --zones {zones} --out out.csv").returncode == 3
    assert attempt(f"od convert file://{os.path.abspath('survey.csv')} --out out.csv").returncode == 3
