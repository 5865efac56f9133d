from textwrap import dedent, indent

import pytest

from wator import load_species


@pytest.fixture
def written(tmp_path):
    """Loads a class body as `Mine`, in a file where the body starts on line 3."""

    def load(body, parent="BasicFish", after=""):
        head = f"import math, random, time; from wator import *\nclass Mine({parent}):\n"
        path = tmp_path / "mine.py"
        path.write_text(head + indent(dedent(body).strip(), "    ") + "\n" + dedent(after))
        return load_species(path)[0]

    return load
