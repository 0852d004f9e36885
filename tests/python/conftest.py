import os
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["TRIPCAST_BUILD"])
PROGRAM = BUILD / "bin/tripcast"
SOURCE = Path(__file__).parents[2]


def shell(line):
    return subprocess.run([PROGRAM, *line.split()], check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    shell(f"demo --out {folder}")
    return folder


@pytest.fixture(autouse=True)
def in_a_copy_of_the_demo(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "demo", copy_function=os.link))
