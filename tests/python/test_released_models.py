"""Models saved by earlier releases must open and forecast as they did.

Each archive in tests/models has a small model of every method, simulated inputs, and what each predicted. For a new
format version, add an archive with `./run python tests/python/test_released_models.py DEMO_FOLDER`; never replace one.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas
import pytest

import tripcast

ARCHIVES = Path(__file__).resolve().parents[1] / "models"
PREDICT = {
    "od": {"zones": "zones.csv", "probe": "probe.csv"},
    "counts": {"to": "2023-03-14"},
    "metro": {"od": "flows.csv"},
    "eta": {"arrivals": "arrivals.csv", "from_": "2025-03-03T08:10"},
    "choice": {"choices": "interviews.csv"},
}


@pytest.mark.filterwarnings("ignore::tripcast.TripcastWarning")
@pytest.mark.parametrize("archive", sorted(ARCHIVES.glob("*.tar.xz")), ids=lambda path: path.name)
def test_every_saved_model_predicts_what_it_did(archive, tmp_path):
    os.chdir(tmp_path)
    shutil.unpack_archive(archive, filter="data")
    calls = json.loads(Path("calls.json").read_text())
    assert len(calls) >= 24
    for name, options in calls.items():
        found, expected = (
            tripcast.load(f"{name}.model").predict(**options).to_pandas(),
            pandas.read_parquet(f"{name}.parquet"),
        )
        for column in expected.select_dtypes("datetimetz"):
            assert (found.pop(column) - expected.pop(column)).abs().max() <= pandas.Timedelta("3s"), name
        # Networks round to bfloat16 on some processors.
        pandas.testing.assert_frame_equal(
            found, expected, rtol=0.05 if name[3:] in ("mlp", "cnn") else 1e-3, atol=0.01, obj=name
        )


def write_inputs(demo):
    def rows(name):
        return pandas.read_csv(demo / name, dtype={"origin": str, "destination": str})

    def among(frame, count):
        ids = frame.origin.unique()[:count]
        return frame[frame.origin.isin(ids) & frame.destination.isin(ids)]

    survey = among(rows("survey.csv"), 6)
    survey.to_csv("survey.csv", index=False)
    among(rows("probe.csv"), 6).to_csv("probe.csv", index=False)
    ids = survey.origin.unique()
    pandas.DataFrame(
        {"zone": ids, "lat": 46, "lon": [-30 + i / 70 for i in range(6)], "jobs": [5, 9, 14, 20, 12, 7]}
    ).to_csv("zones.csv", index=False)
    counts = rows("counts.csv")
    counts[counts.sensor.isin(counts.sensor.unique()[:2]) & (counts.time < "2023-03-13")].to_csv(
        "counts.csv", index=False
    )
    among(rows("metro_flows.csv"), 4).to_csv("flows.csv", index=False)
    arrivals = rows("arrivals.csv")
    arrivals[
        (arrivals.service_date == "2025-03-03") & arrivals.trip_id.isin([f"T1-{trip}" for trip in range(0, 24, 2)])
    ].to_csv("arrivals.csv", index=False)
    rows("interviews.csv")[:450].to_csv("interviews.csv", index=False)


def write_archive(demo):
    write_inputs(demo)
    choices = {"attributes": ["time", "congestion"], "constants": "A"}
    fits = {
        "od": ("survey.csv", PREDICT["od"], ["auto", "gravity", "knn", "forest", "lightgbm", "mlp", "cnn"]),
        "counts": ("counts.csv", {"holidays": "DE-NW"}, ["auto", "forest", "logistic"]),
        "metro": ("flows.csv", {}, ["auto", "average", "pca-knn"]),
        "eta": (
            "arrivals.csv",
            {"timezone": "Europe/Berlin"},
            ["auto", "history", "linear", "ann", "lstm-base", "lstm", "lightgbm"],
        ),
        "choice": ("interviews.csv", choices | {"context": "mode"}, ["auto", "logit", "anfis", "textbook"]),
    }
    calls = {}
    for tool, (source, options, methods) in fits.items():
        for method in methods:
            model = getattr(tripcast, tool).fit(
                source, **options, **({"textbook": True} if method == "textbook" else {"method": method})
            )
            model.save(f"{tool}-{method}.model")
            model.predict(**PREDICT[tool]).to_pandas().to_parquet(f"{tool}-{method}.parquet", compression=None)
            calls[f"{tool}-{method}"] = PREDICT[tool]
    Path("calls.json").write_text(json.dumps(calls))
    version = int.from_bytes(Path("od-auto.model").read_bytes()[8:12], "little")
    with tarfile.open(ARCHIVES / f"format-{version}.tar.xz", "x:xz") as archive:
        for name in sorted(os.listdir()):
            archive.add(name)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_archive(folder)
