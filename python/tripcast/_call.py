"""Turns Python's values into a command's words, and runs it."""

import datetime
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from tripcast import _native
from tripcast._errors import CallError, TripcastWarning
from tripcast._results import Model, Result


class ArrowStream(Protocol):
    """A pandas or Polars data frame, an Arrow table, or a result of tripcast."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


type Path = str | os.PathLike[str]
type Input = Path | ArrowStream | Model
type Text = Path | float | datetime.date | Sequence[str] | Sequence[int]


@dataclass(frozen=True)
class Command:
    name: str
    kinds: dict[str, str]
    """Of each option: input, table, flag, list (of repeated words) or word."""

    def call(self, values: Mapping[str, object]) -> "Call":
        call = Call(self.name)
        for name, value in values.items():
            if name not in self.kinds:
                raise CallError(f"`{self.name}` has no option {name}.")
            if value is not None and value is not False:
                call.add(name, self.kinds[name], value)
        return call

    def run(self, values: Mapping[str, object]) -> Result:
        call = self.call(values)
        for name in {"out", "report"} & self.kinds.keys() - call.words.keys():
            if self.name != "demo":
                call.words[name] = [f"<{name}>"]
        result = Result(call.run(), "report" in self.kinds)
        warn(result.summary["warnings"])
        return result

    def fit(self, values: Mapping[str, object]) -> Any:
        result = self.run(values)
        return Model.of(result._run.take_model() or _native.Model.read(result.summary["out"]), result)


def warn(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, TripcastWarning, skip_file_prefixes=(os.path.dirname(__file__),))


def _word(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_word, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _in_memory(name: str, value: Any) -> object:
    if isinstance(value, Model):
        return value._native
    if hasattr(value, "active_geometry_name"):
        shapes = value.reset_index(drop=value.index.name is None)
        return (shapes.to_crs(4326) if value.crs else shapes).to_json(drop_id=True, default=str)
    if not hasattr(value, "__arrow_c_stream__"):
        raise CallError(f"{name} cannot be a {type(value).__name__}. Give a path, or a pandas, Polars or Arrow table.")
    try:
        return value.__arrow_c_stream__()
    except (TypeError, ValueError) as failure:
        raise CallError(f"{name} cannot become an Arrow table ({failure}). Give each column one type.") from failure


@dataclass
class Call:
    name: str
    words: dict[str, list[str]] = field(default_factory=dict)
    held: dict[str, object] = field(default_factory=dict)

    def add(self, name: str, kind: str, value: object) -> None:
        if isinstance(value, Mapping) and kind == "list":
            value = [f"{key}={one}" for key, all in value.items() for one in (all if isinstance(all, list) else [all])]
        values = value if isinstance(value, list | tuple) and kind in ("input", "list") else [value]
        words = self.words[name] = []
        for index, one in enumerate(values):
            if kind == "input" and not isinstance(one, str | os.PathLike):
                words.append(f"<{name} {index + 1}>" if len(values) > 1 else f"<{name}>")
                self.held[words[-1]] = _in_memory(name, one)
            else:
                words.append(f"<{name}>" if kind == "table" and one is True else _word(one))

    def run(self, parts: int = 0, received: Sequence[list[bytes]] = ()) -> _native.Run:
        return _native.Run(self.name, self.words, self.held, parts, list(received))
