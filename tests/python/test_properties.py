"""What must not matter to a result, and what must add up. The seeds are fixed."""

import pandas
import pytest

import tripcast

pytestmark = pytest.mark.filterwarnings("ignore::tripcast.TripcastWarning")
ZONES = {"zones": "zones.geojson"}
ATTRIBUTES = ["time", "congestion", "environment"]

# By name: the input, its column of ids that may be renamed, the job, and the relative tolerance across threads.
JOBS = {
    "od trips": ("gps.csv", "device", lambda rows, **more: tripcast.od.trips(rows, **ZONES, **more), 0),
    "od matrix": ("trips.csv", "origin", lambda rows, **more: tripcast.od.matrix(rows, **more), 0),
    "od gravity": (
        "survey.csv",
        None,
        lambda rows, **more: tripcast.od.fit(rows, **ZONES, method="gravity", **more).predict(**ZONES),
        0,
    ),
    "counts": ("counts.csv", "sensor", lambda rows, **more: tripcast.counts.fit(rows, **more).predict(), 0.02),
    "metro chain": (
        "taps.csv",
        "card",
        lambda rows, **more: tripcast.metro.chain(rows, stations="stations.csv", **more),
        0,
    ),
    "metro stations": (
        "metro_flows.csv",
        None,
        lambda rows, **more: tripcast.metro.stations(rows, links="links.csv", **more),
        0,
    ),
    "metro pca-knn": (
        "metro_flows.csv",
        None,
        lambda rows, **more: tripcast.metro.fit(rows, method="pca-knn", **more).predict(rows, **more),
        0,
    ),
    "eta arrivals": (
        "positions.csv",
        "vehicle_id",
        lambda rows, **more: tripcast.eta.arrivals(rows, gtfs="gtfs", **more),
        0,
    ),
    "eta linear": (
        "arrivals.csv",
        "stop_id",
        lambda rows, **more: tripcast.eta.fit(rows, timezone="Europe/Berlin", method="linear", **more).predict(
            rows, from_="2025-03-06T22:00"
        ),
        0,
    ),
    "choice": (
        "interviews.csv",
        "mode",
        lambda rows, **more: tripcast.choice.fit(rows, attributes=ATTRIBUTES, **more).predict(rows),
        0,
    ),
    "assign": ("matrix.csv", None, lambda rows, **more: tripcast.assign("roads", rows, hour=8, **ZONES, **more), 0),
}


def in_order(result):
    frame = result.to_pandas()
    return frame.sort_values(list(frame)).reset_index(drop=True)


@pytest.mark.parametrize("name", JOBS)
def test_row_order_format_threads_and_names_do_not_matter(name):
    source, ids, job, tolerance = JOBS[name]
    expected = in_order(job(source, threads=2))
    rows = pandas.read_csv(source, float_precision="round_trip", dtype={"origin": str, "destination": str}).sample(
        frac=1, random_state=1
    )
    rows.to_parquet("shuffled.parquet", index=False)
    pandas.testing.assert_frame_equal(in_order(job("shuffled.parquet", threads=2)), expected, check_exact=True)
    pandas.testing.assert_frame_equal(in_order(job(source, threads=1)), expected, rtol=tolerance, atol=10 * tolerance)
    if ids is None or name == "counts":  # whose trees draw random numbers
        return
    renamed = rows.assign(**{ids: rows[ids].map(lambda one: f"é{str(one)[::-1]}", na_action="ignore")})
    found = job(renamed, threads=2).to_pandas()
    if ids in found:
        found[ids] = found[ids].map(lambda one: one[:0:-1], na_action="ignore")
    pandas.testing.assert_frame_equal(found.sort_values(list(found)).reset_index(drop=True), expected, check_exact=True)


def test_totals_are_conserved():
    trips = pandas.read_csv("trips.csv").dropna()
    assert tripcast.od.matrix(trips, slot="1h").to_pandas().trips.sum() == len(trips)
    chained = tripcast.metro.chain("taps.csv", stations="stations.csv", flows=True)
    assert chained.tables["flows"].to_pandas().trips.sum() == pytest.approx(len(pandas.read_csv("taps.csv")))
    total = pandas.read_csv("survey.csv").trips.sum()
    for kind in ("omx", "xlsx", "parquet", "csv.gz"):
        tripcast.od.convert("survey.csv", out=f"copy.{kind}")
        assert tripcast.od.convert(f"copy.{kind}").to_pandas().trips.sum() == total


@pytest.mark.parametrize(
    "options", [{}, {"method": "logit"}, {"method": "anfis"}, {"textbook": True, "shape": "bell", "sets": 2}]
)
def test_probabilities_add_up_to_one_over_ragged_choices(options):
    rows = pandas.read_csv("interviews.csv")
    model = tripcast.choice.fit(rows, attributes=ATTRIBUTES, **options)
    found = model.predict(rows.sample(frac=0.7, random_state=2).assign(time=lambda own: own.time**3)).to_pandas()
    assert found.probability.between(0, 1).all()
    assert (found.groupby("case")[["probability", "predicted"]].sum() - 1).abs().max(axis=None) < 1e-12
