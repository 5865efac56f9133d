from pathlib import Path

import pytest

from wator import Shark, Tuna
from wator.activities.activity import Activity, built_in_challenges
from wator.activities.goals import outcome_of, rules_for
from wator.errors import UserError
from wator.files import scenario_file
from wator.model.ocean.ocean import ROCK, WATER
from wator.model.species import find_species, load_species
from wator.simulation.edits import Configure, StrokeSegment, Toggle
from wator.simulation.session import Session
from wator.simulation.timeline import KEYFRAME_BYTES

TANK = """
format = 1
picture = "T . . . . . . ."
[goal]
steps = 5
count = "Tuna"
stars = [1, 2, 3]
budget = { rocks = 3 }
"""


def session_of(settings, ocean=None):
    session = Session(settings, ocean or settings.build(), KEYFRAME_BYTES, wake=lambda: None)
    session.use_rules(rules_for)
    return session


def attempt(challenge, files):
    for file in files:
        load_species(file)
    opened, ocean = challenge.build()
    ocean.prepare()
    return session_of(opened.settings, ocean)


def outcome_in(session):
    ocean = session.ocean
    return outcome_of(session.report().settings.goal, ocean.steps, ocean.counts(), ocean.player)


def played_out(session):
    for _ in range(session.report().settings.goal.steps):
        session.step()
    return outcome_in(session)


def test_a_stroke_stops_where_the_budget_ends_and_undo_pays_it_back():
    session = session_of(scenario_file.parse("plain = true" + TANK))
    session.edit(StrokeSegment(ROCK, (0, 0), (0, 7)), None)
    assert session.ocean.to_array().tolist() == [[1, ROCK, ROCK, ROCK, 0, 0, 0, 0]]
    assert session.report().budget_left == {"rocks": 0}
    session.undo()
    assert session.report().budget_left == {"rocks": 3}


@pytest.mark.parametrize(
    "edit",
    [
        StrokeSegment(Shark, (0, 3), (0, 3)),
        StrokeSegment(WATER, (0, 0), (0, 0)),
        StrokeSegment(ROCK, (0, 0), (0, 0)),
        Configure(Tuna, {"gestation": 1}),
        Toggle("moves_only"),
    ],
)
def test_a_challenge_refuses_other_changes_and_says_why(edit):
    session = session_of(scenario_file.parse("plain = true" + TANK))
    before = session.ocean.copy()
    session.edit(edit, None)
    assert session.ocean == before
    assert "challenge" in session.report().messages[0].text


def test_a_challenge_stops_at_its_last_step_however_fast_it_runs():
    session = session_of(scenario_file.parse("plain = true" + TANK))
    session.start()
    for _ in range(20):
        session.pass_time(1, 4000, has_input=False)
        if session.has_work():
            session.work()
    assert session.ocean.steps == 5


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Tuna"', '"Tunna"', "Tunna"),
        ("[1, 2, 3]", "[3, 2, 1]", "rising order"),
        ('count = "Tuna"', "", "needs a score"),
        ("budget", "budgit", "did you mean budget"),
        ("steps = 5", "steps = 0", "steps"),
        ("[goal]", "finish = 8\n[goal]", "finish must be a column"),
    ],
)
def test_a_mistake_in_a_goal_is_named(old, new, words):
    with pytest.raises(UserError, match=words):
        scenario_file.parse(TANK.replace(old, new))


def test_the_manuals_challenge_is_lost_by_doing_nothing():
    page = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text("utf-8")
    settings = scenario_file.parse(page.split("```toml")[-1].split("```")[0])
    assert played_out(session_of(settings)).stars == 0


def test_a_race_keeps_each_finishing_step_and_forgets_it_on_rewind():
    text = 'format = 1\nplain = true\nwrap = false\nfinish = 4\nseed = 1\npicture = """{}"""'
    session = session_of(scenario_file.parse(text.format("D> . . . .\n# # # # #\nRF> . . . .")))
    for _ in range(6):
        session.step()
    assert session.report().finishes == {"DarterFish": 2, "ReversingForwardFish": 4}
    session.go_to(3)
    assert session.report().finishes == {"DarterFish": 2}


def test_a_written_shark_is_held_to_a_contests_moves_until_the_challenge_is_left(tmp_path):
    challenge, path = built_in_challenges()[-1], tmp_path / "my_shark.py"
    leap = "\n    def find_move_locs(self): return [self.ahead(2)]\n"
    path.write_text(challenge.fish_files[-1].read_text() + leap)
    session = attempt(challenge, [path])
    session.reload([find_species("MyShark")])  # as the window does
    with pytest.raises(UserError, match="at most one cell"):
        session.step()
    session.drop_goal()
    session.step()
    assert session.ocean.steps == 1


def test_a_written_fish_has_the_scenarios_life_and_not_the_one_that_it_asks_for(tmp_path):
    (tmp_path / "pond.toml").write_text(
        'format = 1\nsize = 20\nfish_files = ["mine.py"]\nspecies.Mine.count = 5\n'
        '[goal]\nsteps = 5\nwrite = true\ncount = "Mine"\nstars = [6, 7, 8]'
    )
    path = tmp_path / "mine.py"
    path.write_text("from wator import Tuna\nclass Mine(Tuna):\n    gestation = 1")
    session = attempt(Activity.read(tmp_path / "pond.toml"), [path])
    assert played_out(session).score == 5
