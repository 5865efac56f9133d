"""The frozen app does what the source does."""

import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement
from PIL import Image

from wator import __version__, load

RUN = "run --size 40 --steps 100"
STUDENT = "--fish patient.py --add PatientShark=30"


def test_it_is_under_300_mb_with_no_extra_and_no_unused_font(bundle):
    files = [path for path in bundle.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) < 300 * 10**6
    assert not {part for path in files for part in path.parts} & {"matplotlib", "dask", "scipy"}
    fonts = {path.stem for path in files if path.suffix in (".ttf", ".otf")}
    loaded_by_libraries = {"freesansbold", "FiraCode-Regular", "NotoSans-Regular"}
    assert fonts - loaded_by_libraries == {"wator", "wator-bold", "wator-mono"}


def test_it_tells_its_version(app):
    assert app.start("--version").communicate(timeout=60) == (f"wator {__version__}\n", "")


def needed_by(library):
    """All the libraries that it brings, however indirectly."""
    for needed in map(Requirement, metadata.requires(library) or []):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            yield metadata.metadata(needed.name)["Name"]
            yield from needed_by(needed.name)


def test_it_carries_the_license_of_python_and_of_each_library(bundle):
    licenses = next(bundle.rglob("licenses/Python")).parent

    def notices_of(library):
        files = [path for path in (licenses / library).rglob("*") if path.is_file()]
        return "".join(path.read_text("utf-8", "replace") for path in files)

    for library in ["pyinstaller", *needed_by("wator")]:
        assert "copyright" in notices_of(library).lower(), library
    assert "Python Software Foundation" in notices_of("Python")
    assert "LLVM Exceptions" in notices_of("llvmlite")
    assert "libjpeg" in notices_of("pillow").lower()


def test_a_run_with_a_students_file_is_compiled_and_equals_the_sources(app):
    line = f"{RUN} {STUDENT}"
    command = [sys.executable, "-m", "wator", *line.split(), "--seed", "1", "--plain"]
    source = subprocess.run(command, cwd=app.folder, capture_output=True, text=True, check=True)
    assert app.table(line) == source.stdout


def test_it_saves_and_draws(app):
    app.table("run --size 20 --steps 3 --save end.wator --png end.png --gif run.gif")
    assert load(app.folder / "end.wator").steps == 3
    with Image.open(app.folder / "end.png") as still, Image.open(app.folder / "run.gif") as film:
        assert (still.format, film.n_frames) == ("PNG", 4)


def test_every_species_compiles(app, bundle):
    aquarium = next(bundle.rglob("*-aquarium.toml"))
    (app.folder / "aquarium.toml").write_bytes(aquarium.read_bytes())
    assert app.table("run aquarium.toml --steps 5").splitlines()[0].count(",") == 15


def test_a_sweep_on_two_workers_ends_and_equals_the_serial_one(app):
    line = f"sweep --size 30 --steps 50 --runs 3 --vary PatientShark.starvation=3..6 {STUDENT}"
    serial = app.table(f"{line} --workers 1")
    assert len(serial.splitlines()) == 13
    assert app.table(f"{line} --workers 2") == serial


def test_a_plot_says_that_it_needs_the_source(app):
    process = app.start("sweep --steps 1 --vary size=8,9 --plot p.png")
    assert "which the app leaves out" in process.communicate(timeout=60)[1]
    assert process.returncode == 2


def test_two_launches_at_once_fill_a_cache_that_another_folder_reuses(app, tmp_path):
    cache = tmp_path / "cache"
    both = [app.start(f"{RUN} --seed 1", WATOR_CACHE=cache) for _ in range(2)]
    first, second = map(app.table_from, both)
    written = {path: path.stat().st_mtime_ns for path in cache.iterdir()}
    assert first == second == app.table(RUN, tmp_path, WATOR_CACHE=cache)
    assert written
    assert written == {path: path.stat().st_mtime_ns for path in cache.iterdir()}


def test_a_damaged_or_unwritable_cache_changes_nothing(app, app_cache):
    expected = app.table(RUN)
    assert app.table(RUN, WATOR_CACHE=app.folder / "patient.py" / "below a file") == expected
    for path in app_cache.iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert app.table(RUN) == expected


def test_it_writes_a_lessons_starter_checks_it_and_holds_a_contest(app):
    app.start("new starter.py --lesson SplitFish").communicate(timeout=60)
    process = app.start("check starter.py --against SplitFish")
    assert "starter.py,MySplitFish,fail" in process.communicate(timeout=60)[0]
    process = app.start("contest . --runs 2 --steps 20")
    assert "\n1,starter,MySplitFish," in process.communicate(timeout=60)[0]
