"""Cut, altered or mistyped files give a valid ocean, or a ValueError that names the file."""

import gzip
import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wator import Ocean, load, save
from wator.files import open_file

seeded = settings(max_examples=300)

PICTURE = "T> . # S^\n. AdvancedCircleFish< . .\nT . . DarterFishv"
TEXTS = {
    "sea.dat": "bounded 6 7\nFish 1 2 North\nedu.DarterFish 3 4 270\nShark 0 0 southwest\n",
    "sea.toml": f"""format = 1
title = "Reef"
size = "3x4"
wrap = false
order = "reading"
seed = 7
picture = '''{PICTURE}'''
legend = {{ T = "DewdneyTuna" }}
rocks = [[0, 1]]
fish = [{{ species = "Tuna", row = 1, col = 0, direction = "east", age = 3, hunger = 0 }}]
[species.Shark]
count = 2
starvation = "never"
[species.SlowFish]
death_chance = 0.5
""",
}
ODD_WORDS = [
    *("", "0", "-1", "1.5", "255", "1e3", "nan", "inf", "true", "99999", "9" * 30, "9" * 5_000),
    *("[]", "{}", "[[1]]", '""', '"x"', "1979-05-27", "Fish", "Tuna", "never", "\0", "é", "²"),
]
WORDS = st.sampled_from(["", "x", "é", "Tuna", "Fish", "never", "reading", "gestation"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 300) | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damage")
    ocean = Ocean.from_text(PICTURE, seed=1, plain=True)
    ocean.step(2)
    save(ocean, folder / "whole.wator")
    return folder


def check(path, content):
    """Whatever opens must step, as plain Python so that a stray index would raise."""
    path.write_bytes(content)
    try:
        load(path)
    except ValueError as error:
        assert re.fullmatch(rf"{re.escape(str(path))}: [^\n]+", str(error))
        return
    ocean = open_file(path).changed({"plain": True}).build()
    ocean.step(2)
    for species, count in ocean.counts().items():
        assert count == np.count_nonzero(ocean.kinds == ocean.kind_of(species))


def altered(data, content):
    start = data.draw(st.integers(0, len(content) - 1))
    end = start + data.draw(st.sampled_from([0, 1, 1, 1, 4, len(content)]))
    return content[:start] + data.draw(st.binary(max_size=1)) + content[end:]


def with_one_value_changed(data, value):
    if not (value and isinstance(value, dict | list)):
        return data.draw(JSON)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    deeper = data.draw(st.booleans())
    value[key] = with_one_value_changed(data, value[key] if deeper else None)
    return value


@pytest.mark.parametrize("name", TEXTS)
def test_the_undamaged_texts_open(folder, name):
    (folder / name).write_text(TEXTS[name])
    assert len(list(load(folder / name))) >= 3


@pytest.mark.parametrize("name", TEXTS)
@seeded
@given(data=st.data())
def test_a_cut_or_altered_text_file(folder, name, data):
    check(folder / name, altered(data, TEXTS[name].encode()))


@pytest.mark.parametrize("name", TEXTS)
@seeded
@given(data=st.data())
def test_a_mistyped_text_file(folder, name, data):
    words = list(re.finditer(r'"[^"]*"|[\w.]+|\[.*\]$|\{.*\}', TEXTS[name], re.MULTILINE))
    words += re.finditer(r"\w+", TEXTS[name])
    start, end = data.draw(st.sampled_from([word.span() for word in words]))
    text = TEXTS[name][:start] + data.draw(st.sampled_from(ODD_WORDS)) + TEXTS[name][end:]
    check(folder / name, text.encode())


@seeded
@given(data=st.data())
def test_a_cut_or_altered_snapshot_is_refused_or_is_the_same_ocean(folder, data):
    path = folder / "sea.wator"
    path.write_bytes(altered(data, (folder / "whole.wator").read_bytes()))
    try:
        ocean = load(path)
    except ValueError as error:
        assert "sea.wator: " in str(error)
    else:
        assert ocean == load(folder / "whole.wator")


@seeded
@given(data=st.data())
def test_a_snapshot_that_was_altered_and_packed_again(folder, data):
    first_line, _, packed = (folder / "whole.wator").read_bytes().partition(b"\n")
    header, _, arrays = gzip.decompress(packed).partition(b"\n")
    if data.draw(st.booleans()):
        header = json.dumps(with_one_value_changed(data, json.loads(header))).encode()
    else:
        arrays = altered(data, arrays)
    check(folder / "sea.wator", first_line + b"\n" + gzip.compress(header + b"\n" + arrays))
