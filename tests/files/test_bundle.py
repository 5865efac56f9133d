import gzip
import importlib
import runpy
import shutil
import sys
import zipfile

import pytest
from PIL import Image

from wator import Ocean, Tuna, load, load_species, save
from wator.cli import main
from wator.errors import UserError
from wator.model.fish.registry import is_built_in, registry

HERMIT = """\
from wator import Tuna
import pace

class Hermit(Tuna):
    sprite = "art/shell.png"

    def act(self):
        from moods.calm import is_calm
        if is_calm(self) and self.chance(pace.PACE):
            super().act()

def compare():
    import solution

if __name__ == "__main__":
    import solution
    compare()
"""
FILES = {
    "hermit.py": HERMIT,
    "pace.py": "PACE = 0.5",
    "moods/__init__.py": "",
    "moods/calm.py": "from .limit import MOST\ndef is_calm(fish):\n    return fish.age < MOST",
    "moods/limit.py": "MOST = 9",
    "moods/unused.py": "",
    "solution.py": "from wator import Tuna\nclass Answer(Tuna):\n    pass",
}
CARRIED = {*FILES, "art/shell.png", "ocean.png", "ocean.wator"} - {"solution.py", "moods/unused.py"}
SIMPLE = "from wator import Tuna\nclass Mine(Tuna):\n    pass\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def ocean_of(*species):
    ocean = Ocean(8, seed=1, plain=True)
    for each in species:
        ocean.populate(each, 5)
    return ocean


def forget_species():
    for name in [name for name, species in registry.items() if not is_built_in(species)]:
        del registry[name]


def contents(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def rewrite(path, files):
    with zipfile.ZipFile(path, "w") as zipped:
        for name, data in files.items():
            zipped.writestr(name, data)


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "private home"
    write(folder, FILES)
    (folder / "art").mkdir()
    for name in ("art/shell.png", "art/other.png"):
        Image.new("RGBA", (4, 4), "red").save(folder / name)
    return folder


@pytest.fixture
def sent(tmp_path):
    return tmp_path / "reef.zip"


def test_a_zip_holds_what_the_living_species_use_and_nothing_else(home, sent):
    ocean = ocean_of(*load_species(home / "hermit.py"))
    (answer,) = load_species(home / "solution.py")
    ocean.configure(answer, gestation=3)
    save(ocean, sent)
    files = contents(sent)
    header = gzip.decompress(files["ocean.wator"].partition(b"\n")[2])
    assert set(files) == CARRIED
    assert home.name.encode() not in b"".join([header, *files.values()])


def test_a_trusted_zip_goes_on_as_the_ocean_would_have_whatever_was_edited_since(home, sent):
    ocean = ocean_of(Tuna, *load_species(home / "hermit.py"))
    ocean.step()
    write(home, {"pace.py": "PACE = 0", "hermit.py": "half an edit"})
    save(ocean, sent)
    ocean.step(3)
    shutil.rmtree(home)
    forget_species()
    opened = load(sent, trust=True).copy(plain=True)
    opened.step(3)
    assert opened.to_text() == ocean.to_text()


def test_nothing_in_a_zip_runs_without_trust(tmp_path, sent, capfd):
    write(tmp_path, {"mine.py": SIMPLE + "print('it ran')"})
    save(ocean_of(*load_species(tmp_path / "mine.py")), sent)
    capfd.readouterr()
    with pytest.raises(UserError, match=r"reef\.zip: it holds code \(mine\.py\).*trust=True"):
        load(sent)
    command = ["run", str(sent), "--steps", "1", "--plain"]
    assert main(command) != 0
    assert "it ran" not in capfd.readouterr().out
    assert main([*command, "--trust"]) == 0
    assert "step,Mine" in capfd.readouterr().out


def test_a_zip_with_no_code_needs_no_trust(sent):
    ocean = ocean_of(Tuna)
    save(ocean, sent)
    assert load(sent) == ocean


def test_a_species_in_a_helper_is_defined_once(tmp_path, sent):
    child = "from mine import Mine\nclass Child(Mine):\n    pass"
    write(tmp_path, {"mine.py": SIMPLE, "child.py": child})
    save(ocean_of(*load_species(tmp_path / "child.py")), sent)
    forget_species()
    parent, child = load(sent, trust=True).species
    assert issubclass(child, parent)


def test_a_species_that_a_script_imports_is_carried_with_its_helpers(home, sent, monkeypatch):
    monkeypatch.syspath_prepend(home)
    try:
        save(ocean_of(importlib.import_module("hermit").Hermit), sent)
    finally:
        for name in ("hermit", "pace", "moods", "moods.calm", "moods.limit"):
            sys.modules.pop(name, None)
    assert set(contents(sent)) == CARRIED


def test_a_species_from_a_script_or_a_function_is_refused_with_the_way_out(tmp_path, sent):
    class Local(Tuna):
        pass

    write(
        tmp_path, {"script.py": SIMPLE + "from wator import *\no = Ocean(3)\no.populate(Mine, 1)"}
    )
    script = tmp_path / "script.py"
    with pytest.raises(UserError, match=r"Local is defined in .* load_species"):
        save(ocean_of(Local), sent)
    script.write_text(script.read_text() + f"\nsave(o, {str(sent)!r})")
    with pytest.raises(UserError, match=r"Mine is defined in a script.* load_species"):
        runpy.run_path(str(script), run_name="__main__")
    assert not sent.exists()


@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_sprite_that_a_friend_would_not_find_is_refused(home, sent, is_absolute):
    sprite = str(home / "art/shell.png") if is_absolute else "../private home/art/shell.png"
    write(home, {"mine.py": SIMPLE + f"    sprite = {sprite!r}"})
    with pytest.raises(UserError, match=r'write sprite = "shell\.png"'):
        save(ocean_of(*load_species(home / "mine.py")), sent)


def test_two_files_of_one_name_are_refused(tmp_path, sent):
    write(tmp_path, {"a/mine.py": SIMPLE, "b/Mine.py": SIMPLE.replace("Mine", "Yours")})
    both = load_species(tmp_path / "a/mine.py") + load_species(tmp_path / "b/Mine.py")
    with pytest.raises(UserError, match="rename one"):
        save(ocean_of(*both), sent)


def test_a_data_file_is_named_and_not_taken(tmp_path, sent, caplog):
    write(tmp_path, {"mine.py": SIMPLE + "LOG = 'log.txt'", "log.txt": "private"})
    save(ocean_of(*load_species(tmp_path / "mine.py")), sent)
    assert "log.txt" not in contents(sent)
    assert "send log.txt too" in caplog.text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": ""}, "this has 0"),
        ({"a.toml": "", "b.wator": ""}, "this has 2"),
        ({"a.toml": "format = 1\nfish_files = ['../mine.py']"}, "not a .py file in the zip"),
        ({"a.toml": "format = 1\nfish_files = ['a.png']", "a.png": ""}, "not a .py file"),
        ({"a.toml": "format = 1", "a.py": "#" * (2**20 + 1)}, "1 MB of code"),
        ({"a.toml": "format = 1", "a.py": b"\xff"}, "cannot be read as Python"),
        ({"a.toml": "format = 1", "../a.py": ""}, "leads outside"),
        ({"a.wator": "wator snapshot 3\nabc"}, "damaged"),
    ],
)
def test_a_bad_zip_is_refused_with_the_cause_even_if_trusted(sent, files, cause):
    rewrite(sent, files)
    with pytest.raises(UserError, match=f"reef.zip: .*{cause}"):
        load(sent, trust=True)


def test_code_that_cannot_be_read_first_is_never_unpacked(tmp_path, sent):
    write(tmp_path, {"mine.py": SIMPLE})
    save(ocean_of(*load_species(tmp_path / "mine.py")), sent)
    rewrite(sent, contents(sent) | {"mine.py": SIMPLE + "import hidden", "hidden.pyc": ""})
    with pytest.raises(UserError, match="No module named 'hidden'"):
        load(sent, trust=True)


def test_a_snapshot_names_the_file_that_it_needs(home, tmp_path, capfd):
    ocean = ocean_of(*load_species(home / "hermit.py"))
    save(ocean, home / "reef.wator")
    save(ocean, tmp_path / "reef.wator")
    forget_species()
    with pytest.raises(UserError, match=r"its Hermit needs hermit\.py, which is not beside it"):
        load(tmp_path / "reef.wator")
    with pytest.raises(UserError, match=r"its Hermit needs hermit\.py, which lies beside it"):
        load(home / "reef.wator")
    assert main(["run", str(home / "reef.wator"), "--steps", "1"]) != 0
    assert f'--fish "{home / "hermit.py"}"' in capfd.readouterr().err
