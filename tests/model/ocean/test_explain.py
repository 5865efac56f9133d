"""`ocean.explain` shows the turn that a fish then really takes, and changes nothing."""

import sys
import warnings

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from wator import (
    BasicFish,
    DarterFish,
    Direction,
    Ocean,
    Shark,
    SpeciesError,
    Tuna,
    load_species,
)
from wator.engine.primitives import PlainCalls
from wator.errors import UserError
from wator.model.fish.body import Body
from wator.model.ocean.player import cell_after_step
from wator.model.species import source_of
from wator.model.species.statements import Stop, line_to_stop_at

from ...compiler.random_species import species_texts

SHY = """
darts = 0

def find_move_locs(self):
    for there in self.neighbors():
        if self.is_shark(there):
            self.darts += 1
            return [self.behind()]
    return super().find_move_locs()
"""


def tank_of(species, picture, **options):
    legend = {"F": species, "S": Shark, "T": Tuna}
    return Ocean.from_text(picture, legend=legend, **{"seed": 1, "plain": True} | options)


def own(explanation):
    return [line for line in explanation if line.file.endswith("mine.py")]


def results(explanation):
    return [(line.number, line.result) for line in own(explanation)]


def assert_explained_is_what_happens(ocean, cells):
    before = ocean.copy()
    explained = [ocean.explain(*cell) for cell in cells]
    assert ocean == before
    ocean.step()
    survivors = 0
    for explanation in explained:
        end = cell_after_step(ocean._state.grid, explanation.start)
        if end:  # or else it was eaten, perhaps after its turn
            survivors += 1
            assert explanation.end == end
    assert survivors


def test_each_line_has_its_place_its_values_and_the_cells_that_it_looked_at(written):
    explanation = tank_of(written(SHY), ". . . .\n. F< . .\n. . . .\n. . . .").explain(1, 1)
    assert own(explanation)[-1].text == "return super().find_move_locs()"
    assert "BasicFish.find_move_locs" in [line.method for line in explanation]

    explanation = tank_of(written(SHY), ". S^ .\n. F^ .\n. . .").explain(1, 1)
    assert [(line.number, line.values, line.cells, line.result) for line in own(explanation)] == [
        (6, {"there": (0, 1)}, [], "north (ahead)"),
        (7, {}, [(0, 1)], "True"),
        (8, {"darts": 1}, [], "1"),
        (9, {}, [], "[south]"),
    ]
    assert own(explanation)[1].answers == ["is_shark(north) is True"]
    assert str(explanation).startswith("Mine at (1, 1): It swims south.\n")
    assert "if self.is_shark(there):  -> True" in str(explanation)


def test_a_list_is_shown_as_it_was_at_each_line_and_a_long_statement_once(written):
    species = written("""
        def act(self):
            free = [
                there for there in self.neighbors()
                if self.is_empty(there)
            ]
            free.pop()
            self.turn_left()
    """)
    explanation = tank_of(species, "F^ .\n. .", wrap=False).explain(0, 0)
    assert results(explanation) == [(4, "[east, south]"), (8, "[east]"), (9, "faces west")]
    assert own(explanation)[0].values == {"free": [(0, 1), (1, 0)]}
    assert own(explanation)[0].cells == [(0, 1), (1, 0)]


@pytest.mark.parametrize("order", ["fair", "reading"])
def test_a_tiled_and_compiled_ocean_does_what_was_explained(order):
    ocean = Ocean(140, 150, seed=2, order=order)
    for species, share in ((Tuna, 0.3), (DarterFish, 0.1), (Shark, 0.1)):
        ocean.populate(species, density=share)
    ocean.step(3)
    assert_explained_is_what_happens(ocean, [(f.row, f.col) for f in list(ocean)[::500]])


@pytest.mark.parametrize("rare", ["str(self.row).zfill(3)", "self.big = (self.row + 2) ** 70 % 7"])
def test_so_does_one_with_a_few_fish_that_need_plain_python(written, rare):
    species = written(f"big = 1\ndef act(self):\n    {rare}\n    super().act()")
    ocean = Ocean(140, 150, seed=2)
    ocean.populate(Tuna, density=0.4)
    ocean.populate(species, 12)
    ocean.populate(Shark, density=0.1)
    assert_explained_is_what_happens(ocean, [(f.row, f.col) for f in list(ocean)[::700]])


def test_an_endless_recursion_gives_the_error_that_a_step_gives(written):
    ocean = tank_of(written("def act(self):\n    self.act()"), "F^ .")
    explanation = ocean.explain(0, 0)
    assert explanation.is_cut_short and explanation[-1].has_failed
    assert "super().act(" in explanation.error


def test_only_one_batch_of_a_large_ocean_runs_plain(monkeypatch):
    ocean = Ocean(400, seed=2)
    ocean.populate(Tuna, density=0.4)
    ocean.populate(Shark, density=0.1)
    ocean.place(Shark, 200, 200)
    batches = []
    run = PlainCalls.run
    monkeypatch.setattr(PlainCalls, "run", lambda *given: batches.append(given) or run(*given))
    assert ocean.explain(200, 200)
    assert len(batches) == 1


def test_a_steered_fish_and_its_neighbors_do_what_was_explained():
    ocean = Ocean(8, seed=3, plain=True)
    ocean.populate(BasicFish, 30)
    ocean.place(Shark, 4, 4)
    ocean.take_control(4, 4)
    ocean.steer(Direction.WEST)
    assert ocean.explain(4, 4).end == (4, 3)
    assert_explained_is_what_happens(ocean, [(fish.row, fish.col) for fish in ocean])


def test_it_prints_nothing_and_leaves_shared_data_as_it_was(written, capsys, caplog):
    body = "def act(self):\n    log.append(self.col)\n    seen = len(log)\n    print(seen)"
    species = written(body, after="log = []")
    ocean = tank_of(species, "F^ F^ F^", order="reading", plain=False)
    tracing = sys.gettrace()
    assert own(ocean.explain(0, 2))[1].values == {"seen": 3}
    assert species.act.__globals__["log"] == []
    assert (capsys.readouterr().out, caplog.text, sys.gettrace()) == ("", "", tracing)
    ocean.step()
    assert own(ocean.explain(0, 1))[1].values == {"seen": 5}
    assert species.act.__globals__["log"] == [0, 1, 2]


def test_before_step_comes_first_and_finds_the_ocean_before_any_turn(written):
    species = written("""
        near = 0
        def before_step(self):
            self.near = self.count_around(Mine)
        def act(self):
            self.move(self.ahead(5))
            self.jump()
    """)
    water = " ." * 6
    ocean = tank_of(species, f"F> {water}\nF> {water}\n. {water}", order="reading")
    explanation = ocean.explain(1, 0)
    assert results(explanation) == [(5, "1"), (7, ""), (8, "jumps when the step ends")]
    assert explanation.outcome == "It swims 5 east and jumps when the step ends."
    assert ocean.as_found(explanation[0])[0, 0] and ocean.as_found(explanation[-1])[0, 5]


@pytest.mark.parametrize("deed", ["die()", "become(Tuna)"])
def test_it_is_empty_if_a_neighbor_kills_or_changes_the_fish_first(written, deed):
    species = written(f"def act(self):\n    self.fish_at(self.ahead()).{deed}")
    explanation = tank_of(species, "F> F<", order="reading").explain(0, 1)
    assert explanation == [] and "gets no turn" in str(explanation)


def test_it_is_empty_if_the_fish_is_eaten_first(written):
    species = written("def act(self):\n    self.move(self.ahead())", "Shark")
    explanation = tank_of(species, "F> T^ .", order="reading").explain(0, 1)
    assert explanation == [] and "a Mine takes its cell" in explanation.outcome


@pytest.mark.parametrize(
    "slip", ["self.darts = 1 / 0", "while True: pass", "self.move(self.ahead())"]
)
def test_a_turn_that_fails_is_explained_up_to_its_line(written, slip, monkeypatch):
    monkeypatch.setattr("wator.engine.engine.PATIENCE_SECONDS", 0.3)
    species = written(f"darts = 0\ndef act(self):\n    self.turn_left()\n    {slip}")
    ocean = tank_of(species, "F^ F^", order="reading")
    explanation = ocean.explain(0, 0)
    assert [line.number for line in explanation if line.has_failed] == [6]
    assert explanation.error.startswith("mine.py, line 6")
    with pytest.raises(SpeciesError, match="line 6"):
        ocean.explain(0, 1)  # which never gets its turn


def test_a_cell_with_no_fish_is_refused():
    with pytest.raises(UserError, match=r"no fish at \(1, 1\)"):
        Ocean(3).explain(1, 1)


def test_a_stop_finds_the_fish_that_will_run_its_line_even_after_an_edit(written):
    species = written(SHY)
    text, file = source_of(species)
    stop = Stop(file, "# typed since\n" + text, 9)
    assert tank_of(species, "F^ . . F^ S^ .").first_to_reach([stop]) == (0, 3)
    assert tank_of(species, "F^ . . . S^ . .").first_to_reach([stop]) is None
    assert [line_to_stop_at(text, number) for number in (3, 5, 7)] == [None, 6, 7]


def test_a_stop_in_a_compiled_built_in_is_found():
    text, file = source_of(Shark)
    number = text[: text.index("self.die()")].count("\n") + 1
    ocean = Ocean(4, seed=1)
    ocean.place(Shark, 0, 0)
    ocean.place(Shark, 2, 2, hunger=6)
    assert ocean.first_to_reach([Stop(file, text, number)]) == (2, 2)


def test_generated_species_do_what_was_explained(tmp_path, capsys, monkeypatch):
    compared = []

    def real_turns(ocean):
        """Where each turn of a real step ends, by where it began."""
        ends = {}
        end_turn = Body._end_turn

        def note(fish, step):
            if fish._may_act:
                ends[divmod(fish._home, fish._stride)] = divmod(fish._cell, fish._stride)
            end_turn(fish, step)

        with monkeypatch.context() as patch:
            patch.setattr(Body, "_end_turn", note)
            try:
                ocean.step()
            except SpeciesError as error:
                return ends, error
        return ends, None

    @settings(max_examples=8, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(species_texts)
    def compare(text):
        (path := tmp_path / "mine.py").write_text(text)
        ocean = Ocean(6, 7, seed=1, plain=len(compared) > 20)  # compiling takes most of the time
        try:
            for species in (*load_species(path), Shark):
                ocean.populate(species, 4)
            ocean.step()
        except SpeciesError:
            return
        before = ocean.copy()
        ends, failure = real_turns(ocean.copy(plain=True))
        capsys.readouterr()
        for cell in [(fish.row, fish.col) for fish in ocean]:
            if failure and cell == failure.cell:
                assert ocean.explain(*cell).error == str(failure)
            elif not failure or cell in ends:
                assert ocean.explain(*cell).end == ends.get(cell)
                compared.append(cell)
        assert ocean == before and not capsys.readouterr().out

    with warnings.catch_warnings(action="ignore"):  # of Python's, about the odd code
        compare()
    assert len(compared) > 40
