"""What the functions return."""

import html
import json
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from tripcast import _native
from tripcast._errors import CallError

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class Table:
    """Rows that any library with the Arrow stream interface can take, tripcast included."""

    def __init__(self, run: _native.Run, name: str) -> None:
        self._run, self._name = run, name

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if self._name not in self._run.tables():
            raise CallError("this result has no table: it went to `out`, or the command has only a `summary`.")
        return self._run.stream(self._name)

    def to_arrow(self) -> "pyarrow.Table":
        import pyarrow

        return pyarrow.RecordBatchReader.from_stream(self).read_all()

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas
        import pyarrow

        rows = self.to_arrow()
        frame = rows.to_pandas()
        for name, column in zip(rows.column_names, rows.columns, strict=True):
            if column.null_count and pyarrow.types.is_integer(column.type):  # which would become floats
                frame[name] = pandas.Int64Dtype().__from_arrow__(column)
        return frame

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self)


class Result(Table):
    """A command's table, with its `summary`, its further `tables` and its report."""

    def __init__(self, run: _native.Run, has_report: bool) -> None:
        super().__init__(run, "out")
        self._has_report = has_report

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {key: value for key, value in json.loads(self._run.summary()).items() if key != "for_json"}

    @property
    def tables(self) -> dict[str, Table]:
        """Those that were asked for with True, as by `flows=True`."""
        return {name.replace("-", "_"): Table(self._run, name) for name in self._run.tables() if name != "out"}

    def report(self) -> str:
        """The self-contained page that `--report` writes."""
        if not self._has_report:
            raise CallError("this command has no report.")
        return self._run.report()

    def __repr__(self) -> str:
        return f"<tripcast.Result: {self.summary['finding']}>"

    def _repr_html_(self) -> str | None:
        if not self._has_report:
            return None
        style = "width: 100%; height: 800px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.report())}"></iframe>'


class Model:
    """A fitted model. It never changes, so threads may share it."""

    _by_tool: ClassVar[dict[str, type["Model"]]] = {}

    def __init__(self, native: _native.Model, fit: Result | None = None) -> None:
        self._native, self._fit = native, fit
        self.summary: dict[str, Any] = fit.summary if fit else {}
        """The fit's; empty for a model that was loaded."""

    def __init_subclass__(cls, tool: str = "") -> None:
        Model._by_tool[tool] = cls

    @staticmethod
    def of(native: _native.Model, fit: Result | None = None) -> "Model":
        if native.kind not in Model._by_tool:
            raise CallError(f"this is a file of `{native.kind}`, not a model.")
        return Model._by_tool[native.kind](native, fit)

    @property
    def method(self) -> str:
        return self._native.method

    def save(self, path: str | os.PathLike[str]) -> None:
        self._native.write(os.fspath(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._native.to_bytes(),), {"summary": self.summary}

    def __repr__(self) -> str:
        return f"<tripcast.{self._native.kind}.Model: {self.summary.get('finding', self.method)}>"

    def _repr_html_(self) -> str | None:
        return self._fit._repr_html_() if self._fit else None


def _unpickle(data: bytes) -> Model:
    return Model.of(_native.Model.from_bytes(data))
