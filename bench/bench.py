"""Times tripcast on large simulated inputs, and beside its peers. Keep the machine otherwise idle."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import PROGRAMS, Run, simulate, tripcast
from serving import serve, week
from table import table

MAXIMUM_MB = {
    "auto": 3000,
    "lightgbm": 3000,
    "mlp": 3000,
    "cnn": 3000,
    "gps": 4000,
    "counts": 6000,
    "metro": 6000,
    "taps": 4000,
    "buses": 6000,
    "roads": 4000,
}


def show(name: str, *runs: Run) -> bool:
    """Prints a line, and returns whether the runs kept within their memory."""
    peak = max(run.peak_mb for run in runs)
    print(f"  {name:9}{' + '.join(f'{run.seconds:.1f} s' for run in runs)}, peak {peak:.0f} MB", flush=True)
    return peak <= MAXIMUM_MB.get(name, peak)


def tehran(folder: Path, options: argparse.Namespace) -> bool:
    print("Simulated city of 699 zones x 24 hours, 21 inputs: fit + predict")
    sources, holds = simulate("od", folder, 699), True
    for method in options.method or ("auto", "lightgbm", "mlp", "cnn", "forest", "knn"):
        fit = tripcast("od", "fit", folder / "survey.parquet", *sources, "--method", method, "--out", folder / "model")
        holds &= show(
            method, fit, tripcast("od", "predict", folder / "model", *sources, "--out", folder / "od.parquet")
        )
    return holds


def mlp(folder: Path, options: argparse.Namespace) -> bool:
    import peers

    sources = simulate("od", folder, 150)
    fit = tripcast("od", "fit", folder / "survey.parquet", *sources, "--method", "mlp", "--out", folder / "model")
    predict = tripcast("od", "predict", folder / "model", *sources, "--out", folder / "od.parquet")
    ours = (fit.summary["training_rows"] / fit.seconds, predict.summary["cells"] / predict.seconds)
    print("MLP rows a second: tripcast's whole process, against PyTorch's inner loop at its best batch size")
    for task, own, peer in zip(("train", "predict"), ours, peers.torch_rows_per_second(), strict=True):
        print(f"  {task:9}{own:,.0f} against {peer:,.0f}: {own / peer:.2f}x")
    return True


def gps(folder: Path, options: argparse.Namespace) -> bool:
    print("Simulated phones, shuffled across 64 Parquet files: od trips + od matrix")
    folder.mkdir()
    holds, costs = True, []
    for phones in (options.phones // 100, options.phones):
        inputs = folder / str(phones)
        zones = simulate("gps", inputs, phones)
        trips = tripcast("od", "trips", inputs / "gps_*.parquet", *zones, "--out", inputs / "trips.parquet")
        matrix = tripcast("od", "matrix", inputs / "trips.parquet", "--out", inputs / "od.parquet")
        fixes = trips.summary["inputs"][-1]["rows"]
        costs.append(1e9 * (trips.seconds + matrix.seconds) / fixes)
        print(f"  {fixes:,} fixes, {costs[-1]:.0f} ns each, {trips.summary['spilled_mb']} MB spilled")
        holds &= show("gps", trips, matrix)
    return holds and costs[1] <= 1.5 * costs[0]


def stays(folder: Path, options: argparse.Namespace) -> bool:
    import peers

    zones = simulate("gps", folder, 300)
    files = [options.traces[0]] if options.traces else sorted(folder.glob("gps_*.parquet"))
    zones = ["--zones", options.traces[1]] if options.traces else zones
    own = tripcast("od", "trips", *files, *zones, "--cut", "stays", "--out", folder / "trips.parquet").seconds
    peer = peers.movingpandas_seconds(files)
    print(f"Stay detection: {own:.2f} s against MovingPandas' {peer:.1f} s: {peer / own:.0f}x")
    return peer >= 20 * own


def counts(folder: Path, options: argparse.Namespace) -> bool:
    print("Simulated detectors, two years of quarter hours: counts fit + a month's forecast + patterns with a report")
    folder.mkdir()
    holds, costs = True, []
    for sensors in (options.sensors // 10, options.sensors):
        inputs = folder / str(sensors)
        simulate("counts", inputs, sensors)
        words = [inputs / "counts.parquet", "--holidays", "DE-NW"]
        fit = tripcast("counts", "fit", *words, "--out", inputs / "model")
        predict = tripcast("counts", "predict", inputs / "model", "--to", "2025-01-30", "--out", inputs / "f.parquet")
        patterns = tripcast("counts", "patterns", *words, "--out", inputs / "days.csv", "--report", inputs / "r.html")
        page_mb = (inputs / "r.html").stat().st_size / 1e6
        costs.append(1e3 * fit.seconds / sensors)
        print(f"  {fit.summary['inputs'][-1]['rows']:,} counts, {costs[-1]:.1f} ms a detector, report {page_mb:.1f} MB")
        holds &= show("counts", fit, predict, patterns) and page_mb < 10
    return holds and costs[1] <= 1.5 * costs[0]


def metro(folder: Path, options: argparse.Namespace) -> bool:
    print("Simulated metro of 301 stations, 90 days of quarter hours: metro fit + one live forecast from all 90")
    simulate("metro", folder, 90)
    fit = tripcast("metro", "fit", folder / "flows.parquet", "--out", folder / "model")
    live = tripcast("metro", "predict", folder / "model", folder / "flows.parquet", "--out", folder / "next.parquet")
    print(f"  {fit.summary['inputs'][-1]['rows']:,} rows; the forecast takes {live.seconds / 900:.2%} of a slot")
    return show("metro", fit, live) and live.seconds < 9


def taps(folder: Path, options: argparse.Namespace) -> bool:
    simulate("taps", folder, 2_500_000)
    outputs = ["--out", folder / "trips.parquet", "--flows", folder / "flows.parquet"]
    chain = tripcast("metro", "chain", folder / "taps.parquet", "--stations", folder / "stations.csv", *outputs)
    print(f"Simulated taps: metro chain of {chain.summary['boardings']:,.0f}, with their flows")
    return show("taps", chain)


def buses(folder: Path, options: argparse.Namespace) -> bool:
    simulate("buses", folder, 100)
    feed, arrivals = ["--gtfs", folder / "gtfs"], folder / "arrivals.parquet"
    match = tripcast("eta", "arrivals", folder / "positions.parquet", *feed, "--out", arrivals)
    print(f"1,000 simulated buses, 30 days, {match.summary['inputs'][-1]['rows']:,} reports: eta arrivals + eta fit")
    return show("buses", match, tripcast("eta", "fit", arrivals, *feed, "--out", folder / "model"))


def lstm(folder: Path, options: argparse.Namespace) -> bool:
    import peers

    batches = (1, 8, 64, 512)
    own = subprocess.check_output([PROGRAMS / "tripcast_lstm_latency", *map(str, batches)]).split()
    print("LSTM over 30 links: the least milliseconds of 200 tries, against PyTorch at its best threads and precision")
    ratios = []
    for batch, ours in zip(batches, map(float, own), strict=True):
        peer = peers.torch_lstm_milliseconds(batch)
        ratios.append(peer / ours)
        print(f"  batch {batch:<4}{ours:.3f} against {peer:.3f}: {ratios[-1]:.2f}x")
    return ratios[0] >= 2 and ratios[-1] >= 1


def logit(folder: Path, options: argparse.Namespace) -> bool:
    simulate("survey", folder, 100_000)
    terms = ["--attributes", "time,congestion,environment", "--constants", "A,B"]
    print("A million simulated choices among three routes: choice fit, with all three kinds of error")
    return show(
        "logit",
        tripcast("choice", "fit", folder / "choices.parquet", *terms, "--method", "logit", "--out", folder / "model"),
    )


def roads(folder: Path, options: argparse.Namespace) -> bool:
    simulate("roads", folder, 1800)
    done = tripcast(
        "assign", folder / "net.tntp", folder / "trips.tntp", "--gap", "1e-6", "--out", folder / "flows.parquet"
    )
    print(
        f"Simulated network of {done.summary['inputs'][0]['rows']:,} links and 1,800 zones: assign, to a gap of {done.summary['gap']:.1e}"
    )
    return show("roads", done) and done.summary["gap"] <= 1e-6


def main() -> None:
    cases = {
        case.__name__: case
        for case in (tehran, mlp, gps, stays, counts, metro, taps, buses, lstm, serve, week, logit, roads, table)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(cases)}; all by default")
    parser.add_argument("--method", action="append", help="for tehran: only this method")
    parser.add_argument("--phones", type=int, default=443_000, help="for gps: how many phones the large run has")
    parser.add_argument("--sensors", type=int, default=5000, help="for counts: how many the large run has")
    parser.add_argument("--traces", nargs=2, type=Path, metavar=("PARQUET", "ZONES"), help="for stays: real traces")
    parser.add_argument("--group", action="append", help="for table: only this group of bench/jobs.py")
    parser.add_argument("--peer", help="for table: a program that takes the same commands, as in 'python {tool}.py'")
    options = parser.parse_args()
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they would hold the peers back
        os.environ.pop(name, None)
    short = []
    for name in options.cases or cases:
        with tempfile.TemporaryDirectory() as scratch:
            if not cases[name](Path(scratch) / name, options):
                short.append(name)
    sys.exit(f"short of target: {', '.join(short)}" if short else 0)


if __name__ == "__main__":
    main()
