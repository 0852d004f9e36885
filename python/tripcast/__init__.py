"""Transport forecasts from the data that a city already collects.

Each command of the `tripcast` program is a function here: `tripcast od fit` is `tripcast.od.fit`.
"""

import os

from tripcast import _native, choice, counts, eta, metro, od
from tripcast._errors import CallError, InputError, InternalError, TripcastError, TripcastWarning
from tripcast._results import Model, Result, Table
from tripcast._single import assign, demo

__all__ = [
    "CallError",
    "InputError",
    "InternalError",
    "Model",
    "Result",
    "Table",
    "TripcastError",
    "TripcastWarning",
    "assign",
    "choice",
    "counts",
    "demo",
    "eta",
    "load",
    "metro",
    "od",
]
__version__ = _native.version


def load(path: str | os.PathLike[str]) -> choice.Model | counts.Model | eta.Model | metro.Model | od.Model:
    """Opens a model that was saved from Python or by the command line."""
    model = Model.of(_native.Model.read(os.fspath(path)))
    assert isinstance(model, choice.Model | counts.Model | eta.Model | metro.Model | od.Model)
    return model
