import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, SOURCE, shell

PAGES = [SOURCE / "README.md", *sorted(set((SOURCE / "docs").glob("*.md")) - {SOURCE / "docs/commands.md"})]


def run_line(line):
    words = shlex.split(line)[1:]
    if words[:2] != ["eta", "serve"]:
        subprocess.run([PROGRAM, *words], check=True, stdout=subprocess.DEVNULL)
        return
    with subprocess.Popen([PROGRAM, *words, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        assert any("serving on" in said for said in server.stderr)
        server.terminate()
    assert server.returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_links_lead_somewhere_and_its_commands_run_in_the_demos_folder(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
    for line in re.findall(r"^    (tripcast .*)", text, re.M):
        run_line(line)


def test_the_demos_printed_commands_repeat_its_results(demo):
    index = Path("index.html").read_text()
    page = json.loads(re.search(r'type="application/json">(.*?)</script>', index)[1])
    assert page["label"] == "Simulated city"
    lines = [line for link in page["blocks"][0]["links"] for line in link["commands"] if " evaluate " not in line]
    outputs = re.findall(r"--out (\S+)", " ".join(lines))
    for name in outputs:
        Path(name).unlink()
    for line in lines:
        run_line(line)
    assert len(outputs) > 10
    assert [name for name in outputs if Path(name).read_bytes() != (demo / name).read_bytes()] == []


def test_the_reference_page_is_current():
    assert shell("--reference") == (SOURCE / "docs/commands.md").read_text(), (
        "run: ./run --reference > docs/commands.md"
    )


def test_includes_point_down_the_table_of_the_architecture_page():
    rows = re.findall(r"^\| (`[a-z]+`[^|]*)\|", (SOURCE / "docs/architecture.md").read_text().split("\n## ")[0], re.M)
    level = {folder: depth for depth, row in enumerate(rows) for folder in re.findall(r"`(\w+)`", row)}
    wrong = []
    for path in (SOURCE / "src").rglob("*.[hc]*"):
        own = path.relative_to(SOURCE / "src").parts[0]
        for other in re.findall(r'^#include "(\w+)/', path.read_text(), re.M):
            if other in level and other != own and level[other] <= level[own]:
                wrong.append(f"{path} includes {other}")
    assert wrong == []
