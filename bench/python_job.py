"""Runs one command line through the Python package, from Arrow tables to an Arrow table, and prints its time."""

import json
import sys
import time
import warnings
from typing import Any

import pyarrow.parquet

import tripcast

WRITTEN = (".omx", ".xlsx", "od.csv")  # where writing the file is the job


def value_of(word: str) -> Any:
    return pyarrow.parquet.read_table(word) if word.endswith(".parquet") and "*" not in word else word


def main(words: list[str]) -> None:
    function: Any = tripcast
    while not callable(function):
        function = getattr(function, words.pop(0).replace("-", "_"))
    inputs, options = [], dict[str, list[Any]]()
    while not words[0].startswith("--"):
        inputs.append(value_of(words.pop(0)))
    for name, word in zip(words[:-1:2], words[1::2], strict=True):  # the last is --json
        if name != "--out" or word.endswith(WRITTEN):
            options.setdefault("from_" if name == "--from" else name[2:].replace("-", "_"), []).append(value_of(word))
    began = time.perf_counter()
    result = function(*inputs, **{name: values if len(values) > 1 else values[0] for name, values in options.items()})
    if "--out" in words and "out" not in options and isinstance(result, tripcast.Result):
        result.to_arrow()
    print(json.dumps({"work_seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    warnings.simplefilter("ignore", tripcast.TripcastWarning)
    main(sys.argv[1:])
