"""Each small change to a lesson's answer must fail, unless it swims the same.

Whether it does is decided by stepping real oceans, with none of the checker's parts.
Set WATOR_ALL_MUTANTS=1 to try every change, and not a few for each lesson.
"""

import ast
import inspect
import os
import re
from collections import Counter
from math import sqrt
from random import Random

import numpy as np
import pytest

from wator import Ocean, Shark, Tuna
from wator.activities.activity import built_in_lessons
from wator.activities.checking import check_file
from wator.activities.submissions import species_in
from wator.errors import UserError
from wator.model.fish.registry import holding_back
from wator.model.ocean.ocean import ROCK

from .solutions import SPLIT, source, worked_out

FEW = 4
COPIES = 500  # of a tank, to tell two chances apart
SWAPS = {
    "left": ["right"],
    "right": ["left"],
    "turn_left": ["turn_right", "reverse"],
    "turn_right": ["turn_left"],
    "reverse": ["turn_left"],
    "ahead": ["behind", "left"],
    "behind": ["ahead"],
    "ahead_left": ["left", "ahead_right"],
    "ahead_right": ["ahead", "ahead_left"],
    "is_empty": ["is_elsewhere", "is_fish"],
    "is_kin": ["is_fish", "is_prey"],
    "is_prey": ["is_fish", "is_kin"],
    "around": ["neighbors"],
    "empty_neighbors": ["neighbors"],
    "move": ["swim_to"],
    "parent": ["self"],
    "and": ["or"],
    "or": ["and"],
    "not": [""],
    "True": ["False"],
    "False": ["True"],
    "==": ["!="],
    "!=": ["=="],
    ">=": [">"],
    "<": ["<="],
}
OTHER_CHANGES = [
    (r"(?<![\w.])\d+(?![\d.])", lambda found: str(int(found[0]) + 1)),
    (r"(?<![\w.])[1-9]\d*(?![\d.])", lambda found: str(int(found[0]) - 1)),
    (r"0\.\d+", lambda found: str(float(found[0]) + 0.02)),
    (r"(?m)(?<=    )(self|super\(\))\..*$", lambda found: "pass"),
    (r"self\.is_empty\(", lambda found: "not self.is_rock("),
    (
        r"self\.is_empty\((self\.\w+\(\d?\)|there)\)",
        lambda found: f"({found[0]} and self.age != 5)",
    ),
    (r"(?m)(?<=    )(self|super\(\))\..*$", lambda found: f"if self.row != 0: {found[0]}"),
]


def right_text(lesson):
    if lesson.name == "SplitFish":
        return source(*SPLIT[1:])
    solution = lesson.answer.solution
    if isinstance(solution, str):
        text = "from wator import *\n" + inspect.getsource(lesson.answer.species())
    else:
        text = solution.read_text()
    text = re.sub(r'(?s)""".*?"""', "", text).replace(f"class {lesson.name}(", "class Mine(")
    text = re.sub(r"(?s)Setting\(\s*(\d+).*?\n    \)", r"\1", text).replace("MOVE_CHANCE", "0.2")
    return ast.unparse(ast.parse(re.sub(r" -> .*:|: Location|color = .*", _without_hint, text)))


def _without_hint(found):
    return ":" if found[0].endswith(":") else ""


def mutants_of(text):
    changes = [
        (found, new)
        for found in re.finditer(r"\w+|[=!><]=|<", text)
        for new in SWAPS.get(found[0], ())
    ]
    for pattern, change in OTHER_CHANGES:
        changes += [(found, change(found)) for found in re.finditer(pattern, text)]
    return sorted({text[: found.start()] + new + text[found.end() :] for found, new in changes})


def history(species, wrap):
    ocean = Ocean(9, 11, seed=1, wrap=wrap, plain=True)
    for each, count in ((species, 18), (StillPrey, 12), (StillShark, 3)):
        ocean.populate(each, count)
    ocean.place_rock(4, 4)
    pictures = []
    for _ in range(25):
        ocean.step()
        pictures.append(ocean.to_text())
    return pictures


def tank_endings(species):
    """How often each picture comes in many walled tanks, where two fish have lived a while."""
    ocean = Ocean(4, 4 * COPIES, seed=1, plain=True)
    ocean.paint(ROCK, np.zeros(4 * COPIES, int), np.arange(4 * COPIES))
    starts = np.arange(0, 4 * COPIES, 4)
    for row in (1, 2, 3):
        ocean.paint(ROCK, np.full(COPIES, row), starts)
    ocean.paint(species, np.full(COPIES, 1), starts + 1, 1, age=species.gestation - 3)
    ocean.paint(species, np.full(COPIES, 2), starts + 2, 0)
    seen = Counter()
    for step in range(8):
        ocean.step()
        for row, line in enumerate(ocean.to_text().splitlines()):
            seen.update((step, row, col % 4, word) for col, word in enumerate(line.split()))
    return seen


def are_alike(one, other):
    return all(abs(one[key] - other[key]) <= 5 * sqrt(one[key] + other[key]) for key in one | other)


with holding_back():

    class StillPrey(Tuna):
        gestation = None

        def act(self):
            pass

    class StillShark(Shark):
        starvation = None

        def act(self):
            pass


@pytest.mark.parametrize("lesson", built_in_lessons(), ids=lambda lesson: lesson.name)
def test_a_changed_answer_passes_only_if_it_swims_the_same(lesson, tmp_path):
    def tried(number, text):
        path = tmp_path / f"mine{number}.py"
        path.write_text(text)
        return path, check_file(path, lesson.answer, worked_out(lesson.name))

    path, verdict = tried("", right_text(lesson))
    assert verdict.result == "pass", verdict.detail
    right = species_in(path)
    histories = [history(right, wrap) for wrap in (True, False)]
    mutants = mutants_of(path.read_text())
    if not os.environ.get("WATOR_ALL_MUTANTS"):
        mutants = Random(0).sample(mutants, min(FEW, len(mutants)))
    wrongly_passed = []
    for number, text in enumerate(mutants):
        path, verdict = tried(number, text)
        if verdict.result != "pass":
            continue
        mutant = species_in(path)
        has_same_words = re.sub("[1-9]", "", text) == re.sub("[1-9]", "", right_text(lesson))
        if lesson.name == "TurningSlowFish" and has_same_words:
            continue  # only the chance has changed, which is the student's to choose
        try:
            if [history(mutant, wrap) for wrap in (True, False)] == histories:
                continue
            is_same = are_alike(tank_endings(right), tank_endings(mutant))
        except UserError:
            is_same = False
        if not is_same:
            wrongly_passed.append(text)
    assert not wrongly_passed, "\n\n".join(wrongly_passed)
