"""Gets a translation's machine code: from the user's cache, or else from a child process.

Numba runs only in that child. So a warm start never imports it, and a build never stalls a window.
"""

import ast
import gzip
import os
import pickle
import subprocess
import sys
import zlib
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import llvmlite
import platformdirs

from wator.model.engine.compiler.machine import host
from wator.model.engine.compiler.translation import Translation

CODE, REFUSAL = b"code:", b"refusal:"  # how a result begins
BUILD_SECONDS = 60  # for each class
PACKAGE_PARENT = Path(__file__).parents[4]


def _cache_folder() -> Path:
    return Path(os.environ.get("WATOR_CACHE") or platformdirs.user_cache_dir("wator", False))


@cache
def _builder() -> bytes:
    """All that machine code depends on besides the translation."""
    engine = Path(__file__).parents[1]
    files = [engine / "build.py", *sorted(engine.glob("compiler/native/*.py"))]
    sources = b"".join(file.read_bytes() for file in [*files, engine / "compiler/machine.py"])
    return sha256(sources + repr((host(), llvmlite.__version__)).encode()).digest()


def name_of(translation: Translation) -> str:
    """A hash of all that the result depends on. A refusal quotes the file and the line."""
    functions = [
        (Path(file).name, [line.lineno for line in tree.body], ast.dump(tree))
        for file, tree in translation.functions
    ]
    text = repr((functions, translation.fields, translation.tables))
    return sha256(_builder() + text.encode()).hexdigest()[:32]


def _cached(name: str) -> bytes | None:
    with suppress(OSError, EOFError, zlib.error):  # gzip's checksum finds a damaged file
        return gzip.decompress((_cache_folder() / name).read_bytes()) or None
    return None


def _keep(name: str, result: bytes) -> None:
    with suppress(OSError):  # without a cache, each launch builds again
        _cache_folder().mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=_cache_folder(), delete=False) as file:
            file.write(gzip.compress(result))
        Path(file.name).replace(_cache_folder() / name)


def _start_builder(folder: Path) -> subprocess.Popen[bytes]:
    frozen = getattr(sys, "frozen", False)
    command = ["--build-species"] if frozen else ["-P", "-m", "wator.model.engine.build"]
    path = os.pathsep.join(filter(None, [str(PACKAGE_PARENT), os.environ.get("PYTHONPATH")]))
    with (folder / "log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, *command, str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | {"PYTHONPATH": path},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _built(jobs: dict[str, Translation]) -> dict[str, bytes]:
    with TemporaryDirectory(prefix="wator-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        for number, job in enumerate(jobs.values()):
            (folder / f"{number}.job").write_bytes(
                pickle.dumps((job.functions, job.fields, job.tables))
            )
        builders = [_start_builder(folder) for _ in range(min(len(jobs), os.cpu_count() or 1, 4))]
        try:
            with suppress(subprocess.TimeoutExpired):
                for builder in builders:
                    builder.wait(BUILD_SECONDS * len(jobs))
        finally:
            for builder in builders:
                builder.kill()
                builder.wait()
        results = {[*jobs][int(path.stem)]: path.read_bytes() for path in folder.glob("*.result")}
        last_words = (folder / "log").read_bytes().strip().rpartition(b"\n")[2]
    for name, result in results.items():
        _keep(name, result)
    return {
        name: results.get(name, REFUSAL + b"the compiler stopped: " + last_words) for name in jobs
    }


def results_for(translations: list[Translation]) -> list[bytes]:
    """For each, CODE and an object file, or REFUSAL and the reason."""
    names = [name_of(translation) for translation in translations]
    results = {name: result for name in names if (result := _cached(name))}
    missing = {n: t for n, t in zip(names, translations, strict=True) if n not in results}
    results |= _built(missing) if missing else {}
    return [results[name] for name in names]
