"""The frozen app, driven as someone with no Python would: WATOR_APP names its executable."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

APP = os.environ.get("WATOR_APP") and Path(os.environ["WATOR_APP"]).resolve()
NEEDED_BY_WINDOWS = ("SYSTEMROOT", "TEMP", "TMP", "USERPROFILE")

PATIENT = '''
from wator import Shark

class PatientShark(Shark):
    """Lies still two turns in three."""
    color = "orchid"

    def next_location(self):
        return super().next_location() if self.chance(1 / 3) else self.location
'''


class App:
    def __init__(self, home, cache):
        self.folder = home / "an empty földer"
        self.folder.mkdir()
        (self.folder / "patient.py").write_text(PATIENT)
        self.environment = {
            name: os.environ[name] for name in NEEDED_BY_WINDOWS if name in os.environ
        }
        self.environment |= {"PATH": "", "HOME": str(home), "WATOR_CACHE": str(cache)}

    def start(self, line, folder=None, **environment):
        return subprocess.Popen(
            [APP, *line.split()],
            cwd=folder or self.folder,
            env=self.environment | {name: str(value) for name, value in environment.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def table_from(self, process):
        """Any notice beside the seed fails it, such as that a species runs as plain Python."""
        try:
            table, notices = process.communicate(timeout=300)
        finally:
            process.kill()
        assert (process.returncode, notices) == (0, "seed 1\n")
        return table

    def table(self, line, folder=None, **environment):
        return self.table_from(self.start(f"{line} --seed 1", folder, **environment))


@pytest.fixture(scope="session")
def bundle():
    if not APP:
        pytest.skip("set WATOR_APP to the built app, such as dist/wator/wator")
    return next((folder for folder in APP.parents if folder.suffix == ".app"), APP.parent)


@pytest.fixture(scope="session")
def app_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("app-cache")


@pytest.fixture
def app(bundle, tmp_path, app_cache):
    return App(tmp_path, app_cache)


@pytest.fixture
def display(bundle):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
