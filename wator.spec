# The frozen app: `pyinstaller wator.spec` builds dist/wator/, and on macOS dist/Wator.app too.
import re
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

ROOT = Path(SPECPATH)
ICON = str(ROOT / "assets" / "icon.png")  # PyInstaller converts it for each system, with Pillow

# Commands and the public names are imported on demand, where PyInstaller cannot see them.
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "wator").rglob("*.py")
]

# The compiler reads the source of these.
COMPILED = ["wator.compiler", "wator.engine", "wator.model"]

# A student's file can import only what the app carries. Our libraries bring most of the rest.
FOR_STUDENTS = ["cmath", "statistics", "unittest"]

# The optional extra, and what our libraries would use only if it happened to be installed.
LEFT_OUT = [
    *("dask", "distributed", "matplotlib", "scipy", "pandas", "IPython", "tkinter", "psutil"),
    *("pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "rich"),
    *("jinja2", "fontTools", "yaml", "tornado", "readline", "curses", "ssl", "_hashlib"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PIL.ImageTk"),
]

LICENSE_NAME = re.compile("licen[cs]e|copying|notice|authors|gpl", re.IGNORECASE)


def is_needed(entry):
    """Leaves out all of pygame_gui's fonts but the two that it loads at start, and our scripts."""
    path = Path(entry[0])
    if "pygame_gui" in path.parts and path.suffix in (".ttf", ".otf"):
        return path.name in ("NotoSans-Regular.ttf", "FiraCode-Regular.ttf")
    is_script = path.parent.name == "_assets" and path.suffix == ".py"  # species files stay
    return not (is_script or ("_assets" in path.parts and path.suffix == ".pyc"))


def is_other_language(module):
    """Pygments colors hundreds of languages, and the editor needs one."""
    package, _, name = module.rpartition(".")
    return package == "pygments.lexers" and name not in ("python", "_mapping")


def stripped(entry):
    """A Linux library without its symbol tables. `strip` can damage those that wheels bundle."""
    name, source, kind = entry
    if sys.platform != "linux" or kind == "SYMLINK" or ".libs" in name:
        return entry
    slim = Path(workpath, "stripped", name)
    slim.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", slim, source], check=True)
    return name, str(slim), kind


def license_notices(modules):
    """Python's license, and every notice in the wheel of each library that has a module here."""
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)  # Windows uses the second
    pythons = next(path for folder in folders for path in folder.glob("LICENSE*.txt"))
    yield "licenses/Python/LICENSE.txt", str(pythons), "DATA"

    libraries_by_package = metadata.packages_distributions()
    libraries = {"pyinstaller"}  # whose code starts the app
    for module in modules:
        libraries.update(libraries_by_package.get(module.partition(".")[0], []))
    for library in sorted(libraries - {"wator"}):
        for file in metadata.files(library):
            if LICENSE_NAME.search(str(file)) and file.suffix not in (".py", ".pyc"):
                below = [part for part in file.parts[1:] if part != "licenses"]
                yield str(Path("licenses", library, *below)), str(file.locate()), "DATA"


def executable(name, console):
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,  # on Linux the window sets its own
    )


analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "assets"), "wator/_assets")],
    hiddenimports=MODULES + FOR_STUDENTS,
    excludes=LEFT_OUT,
    module_collection_mode=dict.fromkeys(COMPILED, "pyz+py"),
)
archive = PYZ([entry for entry in analysis.pure if not is_other_language(entry[0])])

executables = [executable("wator", console=sys.platform == "linux")]
if sys.platform == "win32":  # there, a program with no console cannot write to a terminal
    executables.append(executable("wator-console", console=True))

libraries, files = map(stripped, analysis.binaries), filter(is_needed, analysis.datas)
notices = license_notices(entry[0] for entry in analysis.pure)
app = COLLECT(*executables, libraries, files, notices, name="wator")

if sys.platform == "darwin":
    details = {"NSHighResolutionCapable": True}
    BUNDLE(app, name="Wator.app", icon=ICON, version=metadata.version("wator"), info_plist=details)
