"""What the command line hands to the window."""

from pathlib import Path

import pytest

from wator import Shark, Tuna
from wator.cli import main


@pytest.fixture
def launch(wator, monkeypatch):
    def arguments_of_play(line):
        calls = []
        monkeypatch.setattr("wator.controller.open_window", lambda *a, **k: calls.append((*a, k)))
        assert wator(line).status == 0
        return calls[0]

    return arguments_of_play


def test_a_sweeps_row_replays_in_the_window(wator, launch):
    [row] = wator("sweep --steps 80 --vary Shark.starvation=5").rows
    settings, *_ = launch(f"--shark-starvation 5 --seed {row['seed']}")
    ocean = settings.build()
    ocean.step(80)
    assert ocean.counts() == {Tuna: int(row["Tuna"]), Shark: int(row["Shark"])}


def test_an_unbounded_sea_opens_on_its_fish_and_the_window_says_so(launch):
    Path("sea.dat").write_text("unbounded PatientShark 3 4 East")
    _, ocean, fish_files, options = launch("sea.dat --fish patient.py")
    assert (type(ocean[3, 4]).__name__, fish_files) == ("PatientShark", [Path("patient.py")])
    assert options["centered"]
    assert options["notices"] == ["An unbounded sea opens as a 1024 by 1024 torus."]


@pytest.mark.parametrize("has_terminal", [True, False])
def test_with_no_terminal_a_bad_file_gets_a_message_box(monkeypatch, has_terminal):
    boxes = []
    monkeypatch.setattr("pygame.display.message_box", lambda _, words, **__: boxes.append(words))
    if not has_terminal:
        monkeypatch.setattr("sys.stderr", None)
    assert main(["missing.toml"]) != 0
    assert ["missing.toml" in words for words in boxes] == ([] if has_terminal else [True])
