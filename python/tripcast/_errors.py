class TripcastError(Exception):
    """Says what the command line would: the place, the cause and the remedy."""


class CallError(TripcastError, ValueError):
    """An argument is wrong."""


class InputError(TripcastError, ValueError):
    """A table or file cannot be used."""


class InternalError(TripcastError):
    """A bug in tripcast."""


class TripcastWarning(UserWarning):
    """The result stands, but rows were dropped or something was assumed."""
