"""What a class has handed in: the files in its folders and zips, and whose each is.

Only `species_in` runs any of them.
"""

import os
import re
import shutil
import tempfile
import unicodedata
import warnings
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath

from wator.compiler.sources import parsed
from wator.errors import UserError
from wator.files import archive
from wator.files.bundle import OCEAN_ENDINGS
from wator.model.fish import Fish
from wator.model.species import SpeciesError, read_species
from wator.model.species.loader import text_of
from wator.validation import MAX_TEXT_BYTES

# What archives, editors and Python leave about, in lowercase.
LITTER = ("__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini")
ENVIRONMENTS = ("venv", "virtualenv")
ENVIRONMENT_MARK = "pyvenv.cfg"
ENVIRONMENTS_PARTS = ("bin", "scripts", "lib", "lib64", "include", "share")
CODE_ENDINGS = (".py", ".pyw")
MAY_BE_CODE = ("", ".txt")
TEACHERS_ENDINGS = (
    ".toml",
    ".csv",
    ".tsv",
    ".xlsx",
    ".json",
    ".md",
    ".cfg",
    ".yml",
    ".wator",
    ".dat",
)
NO_SHARED_OCEANS = ("arena.toml", "pyproject.toml")
HELPERS_NAME = re.compile(r"(?i)(helpers?|utils?|conftest|setup|__init__|readme|requirements)")
TESTS_NAME = re.compile(r"(?i)tests?|test_.*|.*_tests?")
TESTS_CODE = re.compile(r"(?m)^\s*(def test|assert )|pytest|unittest|wator\.testing")
NO_SPECIES_PARENTS = {"object", "Enum", "IntEnum", "NamedTuple", "Exception", "TestCase"}
CLASS_STATEMENT = re.compile(r"(?m)^\s*class\s+(\w+)\s*(?:\(([^)\n]*))?")
IMPORT_STATEMENT = re.compile(r"(?m)^\s*(?:from\s+(\w+)|import\s+([\w, ]+))")
SPRITE_NAME = re.compile(r"""(?i)["']([^"'/\\:\n\0]+\.png)["']""")

CANVAS = re.compile(
    r"(?i)(?P<student>.+?)(?P<late>_late)?_(?P<number>\d+)_"
    r"((?P<upload>\d+)_|(?=(text|link)\.html))(?P<rest>.+)"
)
MOODLE = re.compile(r"(?P<student>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)")
CANVAS_COPY = re.compile(r"-(\d+)(?=\.|$)")  # fish-1.py
BROWSERS_COPY = re.compile(r" ?\((\d+)\)(?=\.|$)")  # fish (1).py
MAX_FILES = archive.MAX_FILES


@dataclass(eq=False)
class File:
    """One file that was handed in."""

    shown: str  # where the teacher finds it
    parts: tuple[str, ...]  # its path below the folder or zip that the teacher named
    path: Path  # where it can be run
    refusal: str = ""  # why it cannot be marked
    is_work: bool = False  # it gets a mark or a refusal, unlike a helper, a test or a picture
    is_environment: bool = False  # a virtual one, which stands for all the files in it

    @cached_property
    def site(self) -> re.Match[str] | None:
        """What a course site has made of its name, or of its folder's."""
        return _site_in(self.parts[0])

    @property
    def is_loose(self) -> bool:
        return len(self.parts) == 1

    @property
    def is_late(self) -> bool:
        return bool(self.site and self.site.groupdict().get("late"))

    @property
    def name(self) -> str:
        """As the student had it, less what was added to tell one copy from another."""
        return self._copy[0]

    @property
    def stem(self) -> str:
        return _without_endings(self.name)

    @property
    def upload(self) -> int:
        """Canvas numbers all files in the order that it got them. Elsewhere it is 0."""
        return int(self.site.groupdict().get("upload") or 0) if self.site else 0

    @cached_property
    def _copy(self) -> tuple[str, int]:
        name = self.site["rest"] if self.site and self.is_loose else self.parts[-1]
        name = name if name.strip(". ") else self.parts[-1]
        found = CANVAS_COPY.search(name) if self.upload and self.is_loose else None
        found = found or BROWSERS_COPY.search(name)
        if not (found and found.start()):
            return name, 0
        return name[: found.start()] + name[found.end() :], int(found[1])

    def is_before(self, other: "File") -> bool:
        """Is this known to be the earlier of two tries?"""
        if self.upload and other.upload and self.upload != other.upload:
            return self.upload < other.upload
        is_a_copy = (self.parts[:-1], self.name) == (other.parts[:-1], other.name)
        return is_a_copy and self._copy[1] < other._copy[1]

    @cached_property
    def text(self) -> str:
        """Enough to see what it is for. Whether it is good Python is for the loader to say."""
        if self.refusal or Path(self.name).suffix.lower() not in (*CODE_ENDINGS, *MAY_BE_CODE):
            return ""
        try:
            with self.path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(MAX_TEXT_BYTES)
        except OSError:
            return ""

    @cached_property
    def classes(self) -> list[str]:
        """Those that may be species."""
        return [
            name
            for name, parent in CLASS_STATEMENT.findall(self.text)
            if parent.strip() and parent.strip().rpartition(".")[2] not in NO_SPECIES_PARENTS
        ]

    @cached_property
    def imports(self) -> set[str]:
        lines = IMPORT_STATEMENT.findall(self.text)
        return {name for line in lines for name in re.findall(r"\w+", " ".join(line))}

    @property
    def is_code(self) -> bool:
        return Path(self.name).suffix.lower() in CODE_ENDINGS or bool(self.classes)

    @property
    def is_tests(self) -> bool:
        has_tests = not self.classes or TESTS_CODE.search(self.text)
        return self.is_code and bool(TESTS_NAME.fullmatch(self.stem) and has_tests)


@dataclass(eq=False)
class Student:
    given_name: str  # by the files, and so perhaps another student's too
    number: str = ""  # a course site's
    name: str = ""  # in this class, no other has it
    files: list[File] = field(default_factory=list)

    @property
    def work(self) -> list[File]:
        return [file for file in self.files if file.is_work]


class Submissions:
    """Every file is in `students` or in `nobodys`. Unpacked files last as long as this does.

    `lessons` are the names of those being marked: jo_darter_fish.py is jo's if DarterFish is one.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        lessons: Sequence[str] = (),
        *,
        apart: bool = True,
        one_student: bool = False,
        leave_out: Iterable[Path] = (),
    ) -> None:
        """Unless they are kept `apart`, plain files that lie side by side can import each other."""
        self._scratch = Path(tempfile.mkdtemp(prefix="wator-"))
        weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        self._numbers = count()
        self._lessons = sorted(map(squeezed, lessons), key=len, reverse=True)
        self._seen = {path.resolve() for path in leave_out}  # and then each file, once it is met
        self.nobodys: list[File] = []  # such as a helper or a README beside the students' files
        self.students: list[Student] = []
        self._paths = list(dict.fromkeys(paths))
        found = {path: self._files_at(path) for path in self._paths}
        self._share_out(found, one_student)
        for student in self.students:
            self._pick_work(student)
            self._set_apart(student, apart)

    @property
    def work(self) -> list[File]:
        files = [file for student in self.students for file in student.work]
        return sorted(files, key=lambda file: file.shown)

    @property
    def unmarked(self) -> list[File]:
        others = [file for student in self.students for file in student.files if not file.is_work]
        return sorted([*others, *self.nobodys], key=lambda file: file.shown)

    def refuse_if_empty(self) -> None:
        if not self.students:
            names = ", ".join(map(str, self._paths))
            raise UserError(f"{names} has no .py files in it with a fish to mark")

    # Finding the files.

    def _files_at(self, path: Path) -> list[File]:
        if not path.exists():
            raise UserError(f"{path}: there is no such file or folder")
        if path.is_dir():
            files = list(self._in_folder(path))
        elif path.suffix.lower() == ".zip":
            files = self._in_zip(path, ())
            if {file.parts[0] for file in files} == {path.stem}:  # a folder was zipped, whole
                for file in files:
                    file.parts = file.parts[1:] or file.parts
        else:
            return [_on_disk(path, (path.name,), is_work=True)] if self._is_new(path) else []
        _unwrap_downloads(files)
        return files

    def _in_folder(self, folder: Path) -> Iterator[File]:
        unreadable: list[OSError] = []
        met = 0
        for parent, folders, names in os.walk(folder, onerror=unreadable.append):
            here = Path(parent)
            if here != folder and here.resolve() in self._seen:
                folders.clear()
                continue
            if here != folder and _is_environment(here.name, names):
                yield File(
                    here.as_posix(), here.relative_to(folder).parts, here, is_environment=True
                )
                folders.clear()
                continue
            if ENVIRONMENT_MARK in names:
                folders[:] = [name for name in folders if name.lower() not in ENVIRONMENTS_PARTS]
            folders[:] = sorted(name for name in folders if not _is_litter(name))
            links = [name for name in folders if (here / name).is_symlink()]
            met += len(folders) + len(names)
            if met > MAX_FILES:
                raise UserError(f"{folder} has too many files: the limit is {MAX_FILES:,}")
            for name in sorted(names + links):
                path = here / name
                if not _is_litter(name) and self._is_new(path):
                    yield from self._in_file(path, path.relative_to(folder).parts)
        for error in unreadable:
            path = Path(error.filename)
            parts = path.relative_to(folder).parts or (path.name,)
            yield File(path.as_posix(), parts, path, f"it cannot be read: {error.strerror}")

    def _in_file(self, path: Path, parts: tuple[str, ...]) -> list[File]:
        if path.suffix.lower() != ".zip" or not path.is_file():
            return [_on_disk(path, parts)]
        try:
            files = self._in_zip(path, parts)
        except UserError as error:
            return [File(path.as_posix(), parts, path, str(error))]
        return files or [File(path.as_posix(), parts, path, "the zip is empty")]

    def _in_zip(self, path: Path, above: tuple[str, ...]) -> list[File]:
        held = archive.read(path)
        names_in: dict[PurePosixPath, list[str]] = defaultdict(list)
        for name in held.files:
            names_in[name.parent].append(name.name)
        folders = {folder for name in names_in for folder in (name, *name.parents) if folder.name}
        environments = {each for each in folders if _is_environment(each.name, names_in[each])}
        with_mark = [each for each, names in names_in.items() if ENVIRONMENT_MARK in names]
        unread = environments | {
            each
            for each in folders
            if each.name.lower() in ENVIRONMENTS_PARTS and each.parent in with_mark
        }

        def is_wanted(name: PurePosixPath) -> bool:
            in_environment = not unread.isdisjoint(name.parents)
            return not in_environment and not any(map(_is_litter, name.parts))

        wanted = {name: data for name, data in held.files.items() if is_wanted(name)}
        refused = {name: why for name, why in held.refused.items() if is_wanted(name)}
        folder = self._new_place()
        archive.Archive(wanted).unpack(folder)
        return [
            File(
                (path / name).as_posix(),
                above + name.parts,
                folder / name,
                refused.get(name, ""),
                is_environment=name in environments,
            )
            for name in sorted([*wanted, *refused, *filter(is_wanted, environments)])
        ]

    def _is_new(self, path: Path) -> bool:
        """A link is another file than the one that it leads to."""
        place = path.parent.resolve() / path.name
        is_new = place not in self._seen
        self._seen.add(place)
        return is_new

    def _new_place(self) -> Path:
        return self._scratch / str(next(self._numbers))

    # Whose they are.

    def _share_out(self, found: dict[Path, list[File]], one_student: bool) -> None:
        by_owner: dict[tuple[str, str], Student] = {}
        for path, files in found.items():
            loose = [file for file in files if file.is_loose and not file.site]
            imported = {name for file in loose for name in file.imports}
            texts = "\n".join(file.text for file in loose)
            namesakes = _namesakes_in(files)
            source = _name_of_source(path)
            for file in files:
                is_plain = file.is_loose and not file.site
                if is_plain and not one_student and _is_nobodys(file, imported, texts):
                    self.nobodys.append(file)
                    continue
                name = source if one_student else self._owner_of(file) or source
                number = file.site["number"] if file.site and not one_student else ""
                # Moodle numbers a student afresh for each assignment.
                tells_apart = file.upload or name in namesakes
                key = unicodedata.normalize("NFC", name), number if tells_apart else ""
                by_owner.setdefault(key, Student(key[0], number)).files.append(file)
        self.students = [by_owner[key] for key in sorted(by_owner, key=_in_order_of_name)]
        taken: set[str] = set()
        for student in self.students:
            student.name = unused(student.given_name, "{} ({})", taken, fold=False)

    def _owner_of(self, file: File) -> str:
        """Nothing, if its name is only a lesson's."""
        if file.site:
            return file.site["student"]
        if not file.is_loose:
            first = file.parts[0]
            is_zip = first.lower().endswith(".zip")
            return BROWSERS_COPY.sub("", first[: -len(".zip")]) if is_zip else first
        starts = [0, *(found.end() for found in re.finditer(r"[_\- ]+", file.stem))]
        for start in starts:
            if squeezed(file.stem[start:]).removeprefix("my") in self._lessons:
                return file.stem[:start].rstrip("_- ")
        return file.stem

    # What is to be marked.

    def _pick_work(self, student: Student) -> None:
        """A student who has handed in anything has some work, if only to be told what is wrong."""
        imported = {name for file in student.files for name in file.imports}
        for file in student.files:
            if not file.refusal and not file.is_code:
                file.refusal = _why_not_code(file)
                file.is_work |= file.name.lower().endswith(".ipynb")
            elif file.refusal or self._is_for_a_lesson(file):
                file.is_work |= not file.is_tests
            elif not (file.is_tests or file.stem in imported):
                is_a_helper = HELPERS_NAME.fullmatch(file.stem)
                file.is_work |= bool(file.classes) or not (is_a_helper or _is_python(file.path))
        if student.work:
            return
        code = [file for file in student.files if file.is_code and not file.is_tests]
        fish = [file for file in code if not HELPERS_NAME.fullmatch(file.stem)]
        for file in fish or code or student.files:
            file.is_work = True
            if file.is_tests:
                file.refusal = "it holds only tests: hand in the .py file with the fish"

    def _is_for_a_lesson(self, file: File) -> bool:
        names = [*file.classes, file.stem]
        return any(squeezed(name).removeprefix("my") in self._lessons for name in names)

    def _set_apart(self, student: Student, even_if_plain: bool) -> None:
        """Copies its loose files to a folder of its own, under the names that its imports use."""
        loose = [file for file in student.files if file.is_loose and (file.site or even_if_plain)]
        if not any(file.is_code for file in loose):
            return
        folder = self._new_place()
        folder.mkdir()
        latest_first = sorted(loose, key=lambda file: (file.upload, file._copy[1]), reverse=True)
        needed = _helpers_beside([file for file in loose if not file.site])
        for file in (*latest_first, *needed):
            copy = folder / file.name
            if copy.exists():
                copy = folder / f"earlier {next(self._numbers)} {file.name}"
            try:
                shutil.copyfile(file.path, copy)
            except OSError as error:
                file.refusal = file.refusal or f"it cannot be read: {error.strerror}"
                continue
            if file in loose:
                file.path = copy


def is_class_work(zip_path: Path) -> bool:
    """Or is it an ocean that somebody has shared, with the ocean's file at its top?"""
    names = [name for name in archive.read(zip_path).files if not any(map(_is_litter, name.parts))]
    is_in_one_folder = len({name.parts[0] for name in names}) == 1
    for name in names:
        is_ocean = name.suffix.lower() in OCEAN_ENDINGS and name.name not in NO_SHARED_OCEANS
        if is_ocean and len(name.parts) <= 1 + is_in_one_folder and not _site_in(name.parts[0]):
            return False
    return any(name.suffix.lower() in CODE_ENDINGS for name in names)


def squeezed(name: str) -> str:
    """What stays the same however a name is typed: its letters and digits, less accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def unused(name: str, numbered: str, taken: set[str], fold: bool = True) -> str:
    """The name, or else the name with a number in that format. It is added to those taken."""
    for number in count(1):
        tried = name if number == 1 else numbered.format(name, number)
        key = tried.casefold() if fold else tried
        if key not in taken:
            taken.add(key)
            return tried
    raise AssertionError("there is no last number")


def latest(files: Sequence[File]) -> list[File]:
    """Those that are not known to have a later try among them."""
    return [file for file in files if not any(file.is_before(other) for other in files)]


def _in_order_of_name(key: tuple[str, str]) -> tuple[str, str, int]:
    name, number = key
    return name.casefold(), name, int(number or 0)


def _name_of_source(path: Path) -> str:
    """The student, where the files do not say: the zip, the folder, or the folder of the file."""
    if path.is_dir():
        return path.resolve().name
    return path.stem if path.suffix.lower() == ".zip" else path.resolve().parent.name


def _site_in(name: str) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in LITTER


def _is_environment(folder: str, names: list[str]) -> bool:
    """But some students make theirs in the very folder that their work is in."""
    has_code = any(name.lower().endswith(CODE_ENDINGS) for name in names)
    return folder.lower() in ENVIRONMENTS or (ENVIRONMENT_MARK in names and not has_code)


def _without_endings(name: str) -> str:
    """jo.doe.py.txt is jo.doe."""
    stem = Path(name).stem
    return stem[: -len(".py")] if stem.lower().endswith(".py") else stem


def _on_disk(path: Path, parts: tuple[str, ...], is_work: bool = False) -> File:
    refusal = "" if path.is_file() else "it is a link, or no ordinary file"
    return File(path.as_posix(), parts, path, refusal, is_work)


def _unwrap_downloads(files: list[File]) -> None:
    """A folder or zip that holds a course site's download is no student."""
    inside = defaultdict(set)
    for file in files:
        site = None if file.is_loose or _site_in(file.parts[0]) else _site_in(file.parts[1])
        if site:
            inside[file.parts[0]].add(site.group("student", "number"))
    for file in files:
        if not file.is_loose and len(inside[file.parts[0]]) > 1:
            file.parts = file.parts[1:]


def _namesakes_in(files: list[File]) -> set[str]:
    numbers = defaultdict(set)
    for file in files:
        if file.site:
            numbers[file.site["student"]].add(file.site["number"])
    return {name for name, each in numbers.items() if len(each) > 1}


def _is_nobodys(file: File, imported: set[str], texts: str) -> bool:
    """Is a file beside the students' own no student's work, though its name could be a name?"""
    if file.is_work or file.refusal:
        return False
    if file.is_tests or file.is_environment:
        return True
    if HELPERS_NAME.fullmatch(file.stem):
        return file.stem in imported or not file.classes
    if file.is_code:
        return file.stem in imported and not file.classes and _is_python(file.path)
    is_a_sprite = file.name.lower().endswith(".png") and file.name in texts
    return is_a_sprite or file.name.lower().endswith(TEACHERS_ENDINGS)


def _helpers_beside(files: list[File]) -> list[File]:
    """The modules and sprites that plain loose files name, but no other student's work."""
    found = {file.name: file for file in files}
    waiting = list(files)
    for file in waiting:  # the list grows
        modules = [f"{name}.py" for name in sorted(file.imports)]
        for name in (*modules, *SPRITE_NAME.findall(file.text)):
            path = file.path.with_name(name)
            if name in found or not os.path.isfile(path):  # noqa: PTH113 (Path's may raise)
                continue
            helper = found[name] = _on_disk(path, (name,))
            if not helper.site and _is_nobodys(helper, file.imports, file.text):
                waiting.append(helper)
    return waiting[len(files) :]


def _is_python(path: Path) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed(text_of(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _why_not_code(file: File) -> str:
    if file.is_environment:
        return "it is a virtual environment: hand in the fish's .py file outside it"
    if file.name.lower().endswith(".ipynb"):
        return "it is a notebook: hand in the fish's class as a .py file"
    return "it is not a Python file: hand in the .py file with the fish"


def species_in(path: Path, name: str = "") -> type[Fish]:
    """Runs the file. It gives the class with this name, or else the one that no other extends."""
    classes = read_species(path)
    for species in classes:
        if name and species.__name__ in (name, f"My{name}"):
            return species
    own = [each for each in classes if is_defined_in(each, path)] or classes
    last = [each for each in own if not any(each in other.__mro__[1:] for other in own)]
    if len(last) > 1:
        way_out = f"call one of them {name}" if name else "keep only one"
        names = ", ".join(each.__name__ for each in last)
        raise SpeciesError(f"{path.name} has several species ({names}): {way_out}")
    return last[0]


def is_defined_in(species: type, path: Path) -> bool:
    filename = vars(species).get("_defined_at", ("",))[0]
    return Path(filename).resolve() == path.resolve()
