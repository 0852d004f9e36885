"""Writes the Python package's functions, and their stubs, from the commands' declarations.

usage: python_functions.py PROGRAM FOLDER
"""

import json
import keyword
import subprocess
import sys
import textwrap
from itertools import groupby
from pathlib import Path
from typing import Any

type Declared = dict[str, Any]

HEAD = '''"""Written by scripts/python_functions.py from the commands' declarations."""

from collections.abc import Mapping, Sequence
from typing import Literal

from tripcast import _results
from tripcast._call import Command, Input, Path, Text
from tripcast._results import Result
'''


def name_of(word: str) -> str:
    return word.replace("-", "_") + ("_" if keyword.iskeyword(word) else "")


def type_of(option: Declared) -> str:
    if option["name"] == "column":
        return "Mapping[str, str | int | list[str]] | Text"
    types = {
        "input": "Input",
        "table": "Path | bool",
        "number": "float",
        "whole": "int",
        "flag": "bool",
        "text": "Text",
    }
    one = f"Literal{option['choices']}" if option["choices"] else types[option["type"]]
    return f"{one} | Sequence[{one}]" if option["repeated"] else one


def kind_of(option: Declared) -> str:
    return str(option["type"]) if option["type"] in ("input", "table") else "list" if option["repeated"] else "word"


def parameters(options: list[Declared]) -> str:
    def spelled(option: Declared) -> str:
        is_needed = option["required"] and option["name"] != "out"
        return f"{name_of(option['name'])}: {type_of(option)}" + ("" if is_needed else " | None = None")

    return ", ".join(
        [
            *(spelled(one) for one in options if one["positional"]),
            "*",
            *(spelled(one) for one in options if not one["positional"]),
        ]
    )


def docstring(command: Declared, options: list[Declared]) -> str:
    lines = [f"{command['brief']}.", "", *textwrap.wrap(command["details"], 100), "", "Args:"]
    for option in options:
        note = f" (default: {option['default']})" if option["default"] else ""
        note += "; True keeps it in `tables`" if option["type"] == "table" else ""
        note += "; without it, the result stays in memory" if option["name"] == "out" and not option["default"] else ""
        line = f"{name_of(option['name'])}: {option['help']}{note}"
        lines += textwrap.wrap(line, 100, initial_indent="    ", subsequent_indent="        ")
    return textwrap.indent('r"""' + "\n".join(lines) + '\n"""', "    ")


def function(command: Declared, is_stub: bool, is_method: bool = False) -> str:
    name = name_of(command["verb"] or command["tool"])
    options = [one for one in command["options"] if one["name"] != "json"][is_method:]
    values = ['"model": self'] * is_method + [f'"{one["name"]}": {name_of(one["name"])}' for one in options]
    is_fit = command["verb"] == "fit"
    body = f"    made: {'Model' if is_fit else 'Result'} = {name.upper()}.{'fit' if is_fit else 'run'}({{{', '.join(values)}}})\n    return made\n"
    text = f"def {name}({'self, ' * is_method}{parameters(options)}) -> {'Model' if is_fit else 'Result'}:\n{docstring(command, options)}\n"
    return textwrap.indent(text + ("" if is_stub else body), "    " * is_method)


def module(tool: str, commands: list[Declared], is_stub: bool) -> str:
    parts = [HEAD]
    for command in commands:
        kinds = {one["name"]: kind_of(one) for one in command["options"]}
        words = f"{command['tool']} {command['verb']}".strip()
        parts.append(
            f"{name_of(command['verb'] or command['tool']).upper()}: Command"
            + ("" if is_stub else f" = Command({words!r}, {kinds})")
        )
    if methods := [function(one, is_stub, True) for one in commands if one["options"][0]["name"] == "model"]:
        parts += [f'class Model(_results.Model, tool="{tool}"):\n    """From `fit` or `tripcast.load`."""\n', *methods]
    return "\n\n".join(parts + [function(one, is_stub) for one in commands])


def main(program: str, folder: str) -> None:
    def module_of(command: Declared) -> str:
        return str(command["tool"]) if command["verb"] else "_single"

    declared = json.loads(subprocess.check_output([program, "--declarations"]))
    for tool, group in groupby(sorted(declared, key=module_of), module_of):
        commands = list(group)
        for suffix in (".py", ".pyi"):
            Path(folder, tool + suffix).write_text(module(tool, commands, suffix == ".pyi"))


if __name__ == "__main__":
    main(*sys.argv[1:])
