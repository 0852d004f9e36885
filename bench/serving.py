"""Benchmarks of `eta serve`, on loopback, with the load generator on the same cores."""

import argparse
import getpass
import json
import re
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from programs import PROGRAMS, simulate, tripcast

LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url: str) -> str:
    with LOCAL.open(url) as answer:
        return str(answer.read().decode())


def metrics(url: str) -> dict[str, float]:
    return {name: float(value) for name, value in re.findall(r"^tripcast_(\w+) (\S+)$", get(url + "metrics"), re.M)}


@contextmanager
def running(*words: object) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as own:
        try:
            yield own
        finally:
            own.terminate()


@contextmanager
def serving(folder: Path, *words: object) -> Iterator[tuple[str, int]]:
    inputs = ["--gtfs", folder / "gtfs", "--replay", folder / "positions.parquet", "--data", folder / "live"]
    with running(PROGRAMS / "tripcast", "eta", "serve", folder / "model", *inputs, "--port", 0, *words) as server:
        found = (re.search(r"serving on (\S+)", line) for line in server.stderr or [])
        yield next(filter(None, found))[1], server.pid


def prepare(folder: Path, routes: int, days: int) -> None:
    simulate("buses", folder, routes, days)
    feed = ["--gtfs", folder / "gtfs"]
    tripcast("eta", "arrivals", folder / "positions.parquet", *feed, "--out", folder / "arrivals.parquet")
    tripcast("eta", "fit", folder / "arrivals.parquet", *feed, "--out", folder / "model")


def load(url: str, script: Path) -> tuple[float, float]:
    """Requests a second, and the 99th percentile in milliseconds."""
    said = subprocess.check_output(
        [Path(sys.executable).with_name("wrk"), "-t1", "-c32", "-d12s", "--latency", "-s", script, url], text=True
    )
    if "Non-2xx" in said:
        sys.exit(said)
    [(amount, unit)] = re.findall(r"99%\s+([\d.]+)(\w+)", said)
    return float(re.findall(r"Requests/sec:\s+(\S+)", said)[0]), float(amount) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit]


def nginx_load(folder: Path, body: str, script: Path) -> tuple[float, float]:
    (folder / "board").write_text(body)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; user {getpass.getuser()}; worker_processes auto; pid {folder}/nginx.pid; events {{}} http {{ {spools} access_log off;"
        "keepalive_requests 100000000; open_file_cache max=10;"
        f"server {{ listen 127.0.0.1:{port}; location / {{ root {folder}; try_files /board =404; }} }} }}"
    )
    with running(Path(sys.prefix, "sbin/nginx"), "-e", "stderr", "-c", folder / "nginx.conf"):
        time.sleep(1)
        return load(f"http://127.0.0.1:{port}/", script)


def serve(folder: Path, options: argparse.Namespace) -> bool:
    prepare(folder, 1250, 1)
    script = folder / "stops.lua"
    script.write_text(
        'local all, i = {}, 0\nfunction init() for k = 1, 1000 do all[k] = wrk.format("GET", "/stops/S" .. k .. "-20") end end\n'
        "function request() i = i % 1000 + 1 return all[i] end\n"
    )
    with serving(folder, "--from", "2025-03-03T11:00", "--to", "2025-03-03T13:00", "--speed", 30) as (url, _):
        time.sleep(10)
        samples = []
        for _second in range(10):
            time.sleep(1)
            samples.append(metrics(url))
        rate, slowest = load(url, script)
        refreshes, body = metrics(url)["refreshes_total"] - samples[-1]["refreshes_total"], get(url + "stops/S1-20")
    seconds = [one["refresh_seconds"] for one in samples]
    print(
        f"{samples[-1]['vehicles']:,.0f} simulated vehicles, {samples[-1]['forecasts']:,.0f} forecasts, 30 s of positions a second"
    )
    print(f"  refresh  {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s")
    peer, _slowest = nginx_load(folder, body, script)
    print(f"  stops    {rate:,.0f} a second of {len(body)} bytes, against nginx's {peer:,.0f}: {rate / peer:.2f}x")
    print(f"           p99 {slowest:.1f} ms, across {refreshes:.0f} refreshes")
    return samples[-1]["vehicles"] >= 10_000 and max(seconds) < 1 and 2 * rate >= peer and slowest < 20


def week(folder: Path, options: argparse.Namespace) -> bool:
    prepare(folder, 50, 7)
    peaks: dict[int, float] = {}
    with serving(folder, "--speed", 1e9, "--memory", 8) as (url, process):
        while (health := json.loads(get(url + "health")))["source"] == "replay":
            resident = int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024
            peaks[health["time"] // 86400] = max(resident, peaks.get(health["time"] // 86400, 0))
            time.sleep(0.05)
    daily = list(peaks.values())
    print(f"500 simulated buses, replayed for a week: {', '.join(f'{one:.0f}' for one in daily)} MB by day")
    return len(daily) >= 7 and daily[-1] < 1.05 * daily[1]
