import _thread
import ast
import decimal
import inspect
import json
import os
import pickle
import subprocess
import sys
import threading
import time
from pathlib import Path

import geopandas
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from conftest import PROGRAM, SOURCE, shell

import tripcast


def test_every_option_is_a_documented_keyword_with_a_stub():
    for command in json.loads(shell("--declarations")):
        function = getattr(tripcast, command["tool"])
        function = getattr(function, command["verb"].replace("-", "_")) if command["verb"] else function
        names = [name.rstrip("_").replace("_", "-") for name in inspect.signature(function).parameters]
        assert sorted([*names, "json"]) == sorted(option["name"] for option in command["options"])
        assert command["brief"] in function.__doc__
        stubs = ast.parse(Path(inspect.getfile(function)).with_suffix(".pyi").read_text())
        assert function.__name__ in [getattr(node, "name", "") for node in stubs.body]


@pytest.mark.parametrize(
    "library", [pandas.read_csv, polars.read_csv, lambda path: pyarrow.table(polars.read_csv(path))]
)
def test_a_table_in_memory_gives_the_command_lines_result_with_no_file(library, monkeypatch):
    shell("choice predict choice.model interviews.csv --out expected.parquet")
    monkeypatch.setenv("TMPDIR", "/nowhere")
    model = tripcast.choice.fit(
        library("interviews.csv"), attributes=["time", "congestion", "environment"], method="anfis"
    )
    model.save("saved.model")
    assert Path("saved.model").read_bytes() == Path("choice.model").read_bytes()
    for one in (model, pickle.loads(pickle.dumps(model)), tripcast.load("choice.model")):
        assert (
            one.predict(library("interviews.csv")).to_arrow().to_pylist()
            == pyarrow.parquet.read_table("expected.parquet").to_pylist()
        )


@pytest.mark.parametrize(
    "kind",
    ["int8", "uint16", "int32", "uint64", "float32", "string", "large_string", "string_view", "decimal", "dictionary"],
)
def test_arrow_types_slices_and_nulls(kind):
    values = pyarrow.array([9, None, 3, 0, 4, None])
    if kind == "decimal":
        values = pyarrow.array(
            [None if one is None else decimal.Decimal(one) for one in values.to_pylist()], pyarrow.decimal128(9, 2)
        )
    else:
        values = values.dictionary_encode() if kind == "dictionary" else values.cast("string").cast(kind)
    names = pyarrow.array(["x", "x", "007", "a name of over twelve bytes", "7", "x"], "string_view")
    rows = pyarrow.table({"origin": names, "destination": ["b"] * 6, "trips": values})
    with pytest.warns(tripcast.TripcastWarning, match="no trips: 2"):
        result = tripcast.od.convert(pyarrow.concat_tables([rows.slice(1, 2), rows.slice(0, 0), rows.slice(3)]))
    assert {(row["origin"], row["trips"]) for row in result.to_arrow().to_pylist()} == {("007", 3), ("7", 4)}


def test_time_zones_categoricals_and_shapes_survive():
    fixes = pandas.read_csv("gps.csv", parse_dates=["time"])
    plain = tripcast.od.trips("gps.csv", zones="zones.geojson").to_pandas()
    fixes = fixes.assign(
        time=fixes.time.dt.tz_localize("Asia/Tehran").dt.as_unit("ns"), device=fixes.device.astype("category")
    )
    shapes = (
        geopandas.GeoDataFrame.from_features(json.loads(Path("zones.geojson").read_text()), 4326)
        .to_crs(3857)
        .set_index("zone")
    )
    zoned = tripcast.od.trips(fixes, zones=shapes)
    assert str(zoned.to_pandas().start.dt.tz) == "Asia/Tehran"
    assert zoned.to_pandas().start.dt.tz_localize(None).equals(plain.start)
    assert zoned.to_polars()["origin"].to_list() == plain.origin.replace({float("nan"): None}).tolist()
    assert tripcast.od.matrix(zoned).to_arrow() == tripcast.od.matrix(plain).to_arrow()
    assert "Trips by hour" in zoned._repr_html_()


def test_errors_are_typed_and_have_the_command_lines_words():
    with pytest.raises(subprocess.CalledProcessError) as said:
        shell("counts fit absent.csv --out m")
    with pytest.raises(tripcast.InputError) as raised:
        tripcast.counts.fit("absent.csv")
    assert said.value.stderr == f"tripcast: {raised.value}\n"
    with pytest.raises(tripcast.CallError, match="Did you mean 'forest'"):
        tripcast.counts.fit("counts.csv", method="forrest")
    with pytest.raises(tripcast.InputError, match="a model for 'eta'"):
        tripcast.counts.predict(tripcast.load("eta.model"))
    with pytest.raises(tripcast.CallError, match="cannot be a dict"):
        tripcast.counts.fit({"time": []})


def test_other_threads_run_and_ctrl_c_ends_an_endless_job():
    def interrupt():
        while not os.path.exists("live/state"):
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        tripcast.eta.serve(gtfs="gtfs", replay="positions.csv", port=0, data="live")


@pytest.mark.parametrize("example", sorted((SOURCE / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_example(example):
    assert subprocess.check_output([sys.executable, "-P", example], text=True).count("\n") > 5


@pytest.mark.parametrize(
    ("words", "expected"),
    [("me", "metro"), ("od tr", "trips"), ("eta fit --meth", "--method"), ("od fit x --method c", "cnn")],
)
def test_bash_completes(words, expected):
    script = f"{shell('--completion bash')}COMP_WORDS=(t {words}); COMP_CWORD={len(words.split())}; _tripcast {PROGRAM}; echo ${{COMPREPLY[@]}}"
    assert subprocess.check_output(["bash", "-c", script], text=True) == f"{expected}\n"
