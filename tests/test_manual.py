"""The pages on species and on Python say what is so."""

import re
import subprocess
import sys
from pathlib import Path

from wator import Ocean, Shark, load_species
from wator.activities.activity import built_in_puzzles
from wator.model.species import all_species
from wator.testing import check_contract, check_step, compiles

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / name).read_text("utf-8")


def examples(name):
    return re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)


def test_the_tutorial_goes_from_an_empty_file_to_a_tested_fish(tmp_path):
    first, shy, *others, tests = examples("docs/writing-a-fish.md")
    for source in (first, *others, shy):
        (tmp_path / "my_fish.py").write_text(source)
        species = load_species(tmp_path / "my_fish.py")
        check_contract(*species)
        assert compiles(*species)
    check_step("TiredDarter> . . . . . . . .", ". . . . . . TiredDarter> . .", steps=4)
    (tmp_path / "test_my_fish.py").write_text(tests)
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert b"3 passed" in done.stdout, done.stdout.decode()


def test_the_tutorials_painter_leaves_a_fading_trail(tmp_path):
    (source,) = (each for each in examples("docs/writing-a-fish.md") if "Painter" in each)
    (tmp_path / "my_fish.py").write_text(source)
    load_species(tmp_path / "my_fish.py")
    ocean = Ocean.from_text("Painter> . . .", wrap=False)
    ocean.step(3)
    oldest, older, newest, own = ocean.layer("ink")[0]
    assert 0 == own < oldest < older < newest


def test_the_readmes_fish_is_ten_lines_that_compile(tmp_path):
    (source,) = examples("README.md")
    (tmp_path / "my_fish.py").write_text(source)
    (species,) = load_species(tmp_path / "my_fish.py")
    check_contract(species)
    assert compiles(species)
    assert len(source.splitlines()) <= 10


def test_the_python_example_runs(capsys):
    exec(examples("docs/python.md")[0], {})
    assert capsys.readouterr().out.startswith("100 ")


def test_the_vocabulary_is_whole():
    documented = page("docs/vocabulary.md") + page("docs/writing-a-fish.md")
    words = {name for name in dir(Shark) if name[0] != "_"} - {"is_predator"}
    assert {word for word in words if f"`{word}" not in documented} == set()


def test_the_table_of_species_is_the_class_tree():
    rows = re.findall(r"^\| `([A-Z]\w+)` \| `(\w+)` \|", page("docs/species.md"), re.MULTILINE)
    assert rows == [(each.__name__, each.__base__.__name__) for each in all_species()]


def test_the_tutorials_chapters_are_the_puzzles():
    rows = re.findall(
        r"^\| (\d+) to (\d+) \| (.*?) \|", page("docs/writing-a-fish.md"), re.MULTILINE
    )
    listed = [chapter for first, last, chapter in rows for _ in range(int(first), int(last) + 1)]
    assert listed == [puzzle.handout.chapter for puzzle in built_in_puzzles()]


def test_every_link_between_pages_leads_somewhere():
    for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(path)):
            target = path.parent / file if file else path
            assert target.exists(), f"{path.name} links to {file}"
            if heading:
                titles = re.findall(r"^#+ (.*)", page(target), re.MULTILINE)
                assert heading in [
                    re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles
                ]
