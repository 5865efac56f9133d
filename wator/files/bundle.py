"""A zip to share: a snapshot or a scenario, a picture, and the files that its species need.

It is an ordinary zip, so unzipping it by hand gives an ocean that opens with the files beside it.
"""

import atexit
import io
import os
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import count
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from wator.errors import UserError
from wator.files import archive, scenario_file, snapshot
from wator.files.disk import decoded
from wator.files.gallery import is_ours
from wator.files.handout import Handout
from wator.files.needed_files import Files, files_for_scenario, files_for_species, not_imported
from wator.model.fish import Fish
from wator.model.ocean.ocean import Ocean
from wator.model.species import load_species, with_offspring
from wator.model.species.traits import diet_of
from wator.validation import checked

SNAPSHOT = PurePosixPath("ocean.wator")
PICTURE = PurePosixPath("ocean.png")
OCEAN_ENDINGS = (".wator", ".toml")
# Nothing else is unpacked. Python would import a .pyc or a .so, which nobody can read first.
UNPACKED_ENDINGS = (*OCEAN_ENDINGS, ".py", ".png")
MAX_CODE_BYTES = 2**20


# Writing.


def write(file: BinaryIO, ocean: Ocean) -> None:
    """This moment of an ocean."""
    files = files_for_species(_species_in_use(ocean))
    state = io.BytesIO()
    snapshot.write(state, ocean)
    _write(file, {SNAPSHOT: state.getvalue()} | files, ocean)


def write_scenario(file: BinaryIO, scenario: Path, ocean: Ocean) -> None:
    """A scenario as it was written, such as a challenge. The ocean is for the picture."""
    text = scenario.read_bytes()
    files = files_for_scenario(scenario.parent, _handout_in(text).fish_files)
    for species in _species_in_use(ocean):
        if not any(species.__name__.encode() in data for data in files.values()):
            way_out = f"name its file in the fish_files of {scenario.name}"
            raise UserError(f"{species.__name__} would be left behind: {way_out}")
    _write(file, {PurePosixPath(scenario.name): text} | files, ocean)


def _species_in_use(ocean: Ocean) -> list[type[Fish]]:
    """The user's that are alive, may yet be born, or are named as food."""
    living = [species for species, number in ocean.counts().items() if number]
    names = with_offspring(living, ocean.species)
    for species in living:
        names.update(diet_of(species) or ())
    return [each for each in ocean.species if each.__name__ in names and not is_ours(each)]


def _write(file: BinaryIO, files: Files, ocean: Ocean) -> None:
    picture = PICTURE
    while str(picture) in (str(name).lower() for name in files):  # a sprite may have its name
        picture = picture.with_stem(f"{picture.stem} picture")
    files = files | {picture: ocean.to_png()}
    _check_code_size(files)
    if sum(map(len, files.values())) > archive.MAX_BYTES:
        limit = archive.MAX_BYTES // 2**20
        raise UserError(f"a zip holds at most {limit} MB; save this ocean as .wator instead")
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in files.items():
            zipped.writestr(str(name), data)


# Reading.


@dataclass(frozen=True)
class Bundle:
    """A zip that has been checked. None of it has run, and none of it is on the disk."""

    name: str
    files: Files
    ocean: PurePosixPath
    fish_files: list[PurePosixPath]  # those that its ocean names
    code: dict[PurePosixPath, str]  # every .py file, as Python will read it

    def unpack_in(self, parent: Path) -> Path:
        """Returns a new folder there, or one that holds exactly these files already."""
        stem = Path(self.name).stem.strip(". ") or "ocean"
        names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
        folders = (parent / name for name in names)
        folder = next(each for each in folders if not os.path.lexists(each) or self._is_in(each))
        if not folder.exists():
            archive.Archive(self.files).unpack(folder)
        return folder

    def files_to_run(self, folder: Path) -> list[Path]:
        """Once it is unpacked there."""
        files = [folder / name for name in self.fish_files]
        return files if self.ocean.suffix.lower() == ".toml" else not_imported(files)

    def load(self, trust: bool) -> Path:
        """Runs its code, and returns its ocean's file. The files last as long as this program."""
        if self.code and not trust:
            listed = ", ".join(map(str, self.code))
            raise UserError(
                f"it holds code ({listed:.200}), which can do anything that you can. Read it first."
                " If you trust it, add --trust, or in Python trust=True"
            )
        temporary = tempfile.mkdtemp(prefix="wator-")
        atexit.register(shutil.rmtree, temporary, ignore_errors=True)
        folder = self.unpack_in(Path(temporary))
        for file in self.files_to_run(folder):
            load_species(file)
        return folder / self.ocean

    def _is_in(self, folder: Path) -> bool:
        there = {path for path in folder.rglob("*") if not path.is_dir()}
        if there != {folder / name for name in self.files}:
            return False
        return all((folder / name).read_bytes() == data for name, data in self.files.items())


def read(path: Path) -> Bundle:
    """A UserError names the zip and why it is refused."""
    found = archive.read(path)
    try:
        return _checked_bundle(path.name, found)
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from None


def _checked_bundle(name: str, found: archive.Archive) -> Bundle:
    if found.refused:
        inner, cause = next(iter(found.refused.items()))
        raise UserError(f"{inner}: {cause}")
    files = _ending_in(UNPACKED_ENDINGS, found.files)
    oceans = list(_ending_in(OCEAN_ENDINGS, files))
    if len(oceans) != 1:
        raise UserError(f"a shared zip holds one .wator or .toml file, and this has {len(oceans)}")
    _check_code_size(files)
    code = {each: _text_of(each, data) for each, data in _ending_in((".py",), files).items()}
    ocean = oceans[0]
    if ocean.suffix.lower() == ".toml":
        named = [ocean.parent / each for each in _handout_in(files[ocean]).fish_files]
        if missing := [each for each in named if each not in code]:
            raise UserError(f"{ocean} needs {missing[0]}, which is not a .py file in the zip")
    else:
        own = snapshot.own_species(io.BytesIO(files[ocean]))
        named = [ocean.parent / species.file for species in own if species.file]
    fish_files = [each for each in dict.fromkeys(named) if each in code]
    return Bundle(name, files, ocean, fish_files, code)


def _ending_in(endings: tuple[str, ...], files: Files) -> Files:
    return {name: data for name, data in files.items() if name.suffix.lower() in endings}


def _check_code_size(files: Files) -> None:
    if sum(map(len, _ending_in((".py",), files).values())) > MAX_CODE_BYTES:
        raise UserError(f"a shared zip holds at most {MAX_CODE_BYTES // 2**20} MB of code")


def _text_of(name: PurePosixPath, data: bytes) -> str:
    try:
        return decode_source(data)
    except (ValueError, SyntaxError, LookupError) as error:
        raise UserError(f"{name} cannot be read as Python: {error}") from None


def _handout_in(scenario: bytes) -> Handout:
    handout: Handout = checked("", Handout, scenario_file.fields_in(decoded(scenario)))
    return handout
