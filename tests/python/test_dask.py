import os
import signal
from pathlib import Path

import numpy
import pandas
import pyarrow
import pytest
from distributed import Client, WorkerPlugin

import tripcast
import tripcast.dask

pytestmark = pytest.mark.filterwarnings("ignore::tripcast.TripcastWarning")


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as own:
        yield own


def scatter(rows, folder):
    """In no order, across three files of several row groups."""
    os.mkdir(folder)
    shuffled = rows.sample(frac=1, random_state=0)
    for part in range(3):
        shuffled[part::3].to_parquet(f"{folder}/{part}.parquet", index=False, row_group_size=20_000)
    return folder


def assert_same(found, expected):
    frames = [pyarrow.table(one).to_pandas() for one in (found, expected)]
    assert len(frames[1]) > 100
    pandas.testing.assert_frame_equal(
        *(one.sort_values(list(one)).reset_index(drop=True) for one in frames), check_dtype=False, check_exact=True
    )


class DieOnce(WorkerPlugin):
    def __init__(self, marker):
        self.marker = marker

    def transition(self, key, start, finish, **_):
        if "run_part" in key and finish == "executing" and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_trips_and_matrix_though_a_worker_is_killed(client):
    import cloudpickle

    cloudpickle.register_pickle_by_value(__import__(__name__))
    client.register_plugin(DieOnce(Path("died").absolute()), name="die")
    folder = scatter(pandas.read_csv("gps.csv", parse_dates=["time"]).rename(columns={"device": "who"}), "gps")
    trips = tripcast.dask.od_trips(folder, zones="zones.geojson", column={"device": "who"}, out="trips", parts=5)
    client.unregister_worker_plugin("die")
    assert os.path.exists("died")
    whole = tripcast.od.trips("gps.csv", zones="zones.geojson")
    assert_same(trips.to_arrow(), whole)
    assert trips.dropped == whole.summary["inputs"][-1]["dropped"]
    assert_same(tripcast.dask.od_matrix(trips, days="weekdays"), tripcast.od.matrix(whole, days="weekdays"))


def test_chain_merges_lines_habits_and_flows(client):
    taps = pandas.read_csv("taps.csv", parse_dates=["time"])
    taps.loc[::17, "card"] = None
    trips = tripcast.dask.metro_chain(
        scatter(taps, "taps"), stations="stations.csv", out="trips", flows="flows", parts=3
    )
    whole = tripcast.metro.chain(taps, stations="stations.csv", flows=True)
    assert "stop habit" in trips.to_arrow()["rule"].to_pylist()
    assert_same(trips.to_arrow(), whole)
    assert_same(pandas.read_parquet("flows"), whole.tables["flows"])


def test_arrivals_merge_by_trip_and_forecasts_see_other_routes(client):
    positions = pandas.read_csv("positions.csv", parse_dates=["timestamp"])
    positions["vehicle_id"] += numpy.where(positions.timestamp.dt.hour % 2, "a", "b")  # so that runs change vehicle
    arrivals = tripcast.dask.eta_arrivals(scatter(positions, "positions"), gtfs="gtfs", out="arrivals", parts=4)
    whole = tripcast.eta.arrivals(positions, gtfs="gtfs")
    assert_same(arrivals.to_arrow(), whole)
    model = tripcast.load("eta.model")
    forecasts = tripcast.dask.eta_predict(model, arrivals, from_="2025-03-06T20:00", out="forecasts", parts=3)
    assert_same(forecasts.to_arrow(), model.predict(whole, from_="2025-03-06T20:00"))
    with pytest.raises(tripcast.CallError, match="holds files"):
        tripcast.dask.eta_predict(model, arrivals, out="forecasts")
