"""The big jobs, over Parquet files on any `dask.distributed` cluster.

The files and `out` must be where every worker can reach them by the same path. Each job deals its rows out into
`parts`, runs the ordinary command on each, and writes a Parquet file for each part into the folder `out`. Tasks keep
no state, so those of a worker that dies are repeated elsewhere. Other keywords are those of the ordinary function.
"""

import glob
import json
import os
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import getitem
from typing import Any

import pyarrow
import pyarrow.compute
import pyarrow.parquet
from distributed import Client, Future, get_client

from tripcast import _native, eta, metro, od
from tripcast._call import Command, Path, warn
from tripcast._errors import CallError, InputError
from tripcast._results import Model, Table

ROWS_A_PART = 20_000_000
ROWS_A_READ = 5_000_000


@dataclass(frozen=True)
class Parts:
    """The files that a job wrote, and what became of its input's rows."""

    files: list[str]
    rows: int
    dropped: dict[str, int]

    def to_arrow(self) -> pyarrow.Table:
        return pyarrow.concat_tables(map(pyarrow.parquet.read_table, self.files), promote_options="permissive")


type Source = Path | Sequence[Path] | Parts


def _files(source: Source) -> list[str]:
    if isinstance(source, Parts):
        return source.files
    if not isinstance(source, str | os.PathLike):
        return [file for one in source for file in _files(one)]
    path = os.path.abspath(source)
    pattern = os.path.join(glob.escape(path), "**", "*.parquet") if os.path.isdir(path) else path
    if files := [path] if os.path.isfile(path) else sorted(glob.glob(pattern, recursive=True)):
        return files
    raise InputError(f"{source}: no Parquet file is there. Check the folder or the pattern.")


def _empty_folder(path: Path) -> str:
    os.makedirs(path, exist_ok=True)
    if any(not name.startswith(".") for name in os.listdir(path)):
        raise CallError(f"{path} holds files, which would be taken for parts. Give a new or empty folder.")
    return os.path.abspath(path)


def _portable(options: dict[str, Any]) -> dict[str, Any]:
    """By the command's own names, and with paths that do not depend on a worker's folder."""
    if refused := options.keys() & {"report", "places"}:
        raise CallError(f"{refused.pop()} needs all the rows in one process. Leave it out.")
    named = {name.rstrip("_").replace("_", "-"): value for name, value in {"threads": 1, **options}.items()}
    return {
        name: os.path.abspath(value) if isinstance(value, str | os.PathLike) and os.path.exists(value) else value
        for name, value in named.items()
    }


def _deal(file: str, groups: list[int], key: str, parts: int) -> list[pyarrow.Table]:
    rows = pyarrow.parquet.ParquetFile(file).read_row_groups(groups)
    ids = rows[key].unique()
    texts = (f"{one:.0f}" if isinstance(one, float) else str(one) for one in ids.to_pylist())
    homes = pyarrow.array([zlib.crc32(_native.id_in(text).encode()) % parts for text in texts], pyarrow.int32())
    plain = ids.dictionary_decode() if pyarrow.types.is_dictionary(ids.type) else ids
    home_of_row = homes.take(pyarrow.compute.index_in(rows[key], plain))
    return [rows.filter(pyarrow.compute.equal(home_of_row, part)) for part in range(parts)]


def _run_part(
    command: Command, values: dict[str, Any], source: str, rows: list[Any], parts: int, received: list[list[bytes]]
) -> tuple[dict[str, Any], list[bytes]]:
    run = command.call({**values, source: rows}).run(parts, received)
    return json.loads(run.summary()), run.messages()


def _message_to(part: int, done: tuple[dict[str, Any], list[bytes]]) -> bytes:
    return done[1][part if len(done[1]) > 1 else 0]


def _progress(done: tuple[dict[str, Any], list[bytes]]) -> tuple[dict[str, Any], bool]:
    return done[0], bool(done[1])


def _shuffle(client: Client, files: list[str], role: str, column: Any, parts: int | None) -> list[list[Future]]:
    """By part: its share of each stretch of each file."""
    pairs = [f"{key}={value}" for key, value in column.items()] if isinstance(column, dict) else column or []
    named = [
        pair.partition("=")[2] for pair in ([pairs] if isinstance(pairs, str) else pairs) if pair.startswith(f"{role}=")
    ]
    layouts = client.gather(client.map(pyarrow.parquet.read_metadata, files, pure=False))
    parts = parts or max(sum(client.nthreads().values()), sum(one.num_rows for one in layouts) // ROWS_A_PART + 1)
    dealt = []
    for file, layout in zip(files, layouts, strict=True):
        key = _native.key_column(role, layout.schema.to_arrow_schema().names, named, file)
        groups = list(range(layout.num_row_groups))
        step = max(1, len(groups) * ROWS_A_READ // (layout.num_rows + 1))
        dealt += [client.submit(_deal, file, groups[i : i + step], key, parts, pure=False) for i in groups[::step]]
    return [[client.submit(getitem, one, part) for one in dealt] for part in range(parts)]


def _run_parts(
    command: Command,
    source: str,
    role: str,
    files: Source,
    folders: dict[str, Path],
    parts: int | None,
    options: dict[str, Any],
) -> dict[str, Parts]:
    client = options.pop("client", None) or get_client()
    values = _portable(options)
    inputs = _files(files)
    outputs = {name: _empty_folder(path) for name, path in folders.items()}
    rows = _shuffle(client, inputs, role, values.get("column"), parts)
    paths = [
        {name: f"{folder}/part-{part:05}.parquet" for name, folder in outputs.items()} for part in range(len(rows))
    ]
    received: list[list[list[Future]]] = [[] for _ in rows]
    first: list[dict[str, Any]] = []
    while True:
        runs = [
            client.submit(
                _run_part, command, values | paths[part], source, own, len(rows), list(received[part]), pure=False
            )
            for part, own in enumerate(rows)
        ]
        summaries, are_paused = zip(*client.gather(client.map(_progress, runs)), strict=True)
        first = first or list(summaries)
        if not any(are_paused):
            break
        for part, inbox in enumerate(received):
            inbox.append([client.submit(_message_to, part, run) for run in runs])
    logs = [log for summary in first for log in summary["inputs"] if log["file"].startswith(f"<{source}")]
    dropped = sum((Counter(log["dropped"]) for log in logs), Counter[str]())
    total = sum(log["rows"] for log in logs)
    causes = "; ".join(f"{cause}: {count:,}" for cause, count in dropped.items())
    if dropped.total() == total:
        raise InputError(f"{inputs[0]}: no row is of use. {causes}")
    warn(sorted({text for summary in first for text in summary["warnings"] if not text.startswith(f"<{source}")}))
    warn([f"dropped {dropped.total():,} of {total:,} rows; {causes}"] if dropped else [])
    return {name: Parts([own[name] for own in paths], total, dict(dropped)) for name in outputs}


def od_trips(gps: Source, *, out: Path, parts: int | None = None, **options: Any) -> Parts:
    """`od trips`, with the fixes shuffled by device."""
    return _run_parts(od.TRIPS, "gps", "device", gps, {"out": out}, parts, options)["out"]


def _whole(command: Command, values: dict[str, Any]) -> tuple[dict[str, Any], pyarrow.Table | None]:
    run = command.call({"out": "<out>"} | values).run()
    return json.loads(run.summary()), pyarrow.table(Table(run, "out")) if run.tables() else None


def od_matrix(trips: Source, *, client: Client | None = None, **options: Any) -> pyarrow.Table:
    """`od matrix` over every part's trips. They are few beside the fixes, so one worker streams them all."""
    values = (
        _portable(options)
        | {"trips": _files(trips)}
        | ({"out": os.path.abspath(options["out"])} if "out" in options else {})
    )
    summary, rows = (client or get_client()).submit(_whole, od.MATRIX, values, pure=False).result()
    warn(summary["warnings"])
    return rows


def metro_chain(
    taps: Source, *, out: Path, flows: Path | None = None, parts: int | None = None, **options: Any
) -> Parts:
    """`metro chain`, with the taps shuffled by card. `flows` is a second folder. The taps need their ids."""
    return _run_parts(
        metro.CHAIN, "taps", "card", taps, {"out": out} | ({"flows": flows} if flows else {}), parts, options
    )["out"]


def eta_arrivals(positions: Source, *, out: Path, parts: int | None = None, **options: Any) -> Parts:
    """`eta arrivals`, with the reports shuffled by vehicle and the runs then merged by trip."""
    return _run_parts(eta.ARRIVALS, "positions", "vehicle_id", positions, {"out": out}, parts, options)["out"]


def eta_predict(
    model: Model | Path,
    arrivals: Source,
    *,
    out: Path,
    parts: int | None = None,
    client: Client | None = None,
    **options: Any,
) -> Parts:
    """`eta predict` by groups of routes. Each group reads all the arrivals, to see what other routes met on its links."""
    client = client or get_client()
    parts = parts or sum(client.nthreads().values())
    values = _portable({"model": model, **options}) | {"arrivals": _files(arrivals)}
    folder = _empty_folder(out)
    files = [f"{folder}/part-{part:05}.parquet" for part in range(parts)]
    runs = [
        client.submit(_whole, eta.PREDICT, values | {"out": file, "route-group": f"{part + 1}/{parts}"}, pure=False)
        for part, file in enumerate(files)
    ]
    summary = client.gather(runs)[0][0]
    warn(summary["warnings"])
    return Parts(files, summary["inputs"][0]["rows"], summary["inputs"][0]["dropped"])
