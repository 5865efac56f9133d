"""Plays each challenge in many oceans, to show that skill decides it. Prints a table of stars.

python benchmarks/challenges.py [WORD ...]      only the challenges whose names contain a word
"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from wator import Direction
from wator.activities.activity import Activity, built_in_challenges
from wator.activities.goals import Outcome, outcome_of, paint_named, rules_for
from wator.model.ocean.ocean import WATER
from wator.model.species import find_species, load_species
from wator.simulation.edits import StrokeSegment
from wator.simulation.playing import GoOnAsYoung, fish_to_steer
from wator.simulation.session import Session
from wator.simulation.timeline import KEYFRAME_BYTES

OCEANS = 40
RELEASE_STEP = 42  # of the sharks: the school can feed them, and they have time to breed
MOVES = dict(zip(Direction, [(-1, 0), (0, 1), (1, 0), (0, -1)], strict=True))

Cell = tuple[int, int]


class Game:
    """One try at a challenge, under the rules that the window holds a player to."""

    def __init__(self, challenge: Activity, seed: int) -> None:
        assert challenge.goal
        self.goal = challenge.goal
        self.dice = Random(seed)
        opened = challenge.open().changed({"seed": seed})
        ocean = opened.build()
        if self.goal.steer:
            ocean.take_control(*fish_to_steer(ocean, find_species(self.goal.steer)))
        self.session = Session(opened.settings, ocean, KEYFRAME_BYTES, wake=lambda: None)
        self.session.use_rules(rules_for)
        self.session.reload(ocean.species)  # which puts a written shark under the referee
        self.ocean = self.session.ocean
        self.ocean.prepare()

    def outcome(self) -> Outcome | None:
        return outcome_of(self.goal, self.ocean.steps, self.ocean.counts(), self.ocean.player)

    def play(self, steps: int, steer: Callable[["Game"], Direction] | None = None) -> None:
        """A steered fish that dies always goes on as its young."""
        for _ in range(steps):
            if self.outcome():
                return
            if self.ocean.player and not self.ocean.player.is_alive:
                self.session.edit(GoOnAsYoung(), None)
            if steer:
                self.session.steer(steer(self), game=self)
            else:
                self.session.step()
            while self.session.has_work():
                self.session.work()

    def click(self, cells: Iterable[Cell]) -> None:
        paint = paint_named(next(iter(self.goal.budget)))
        for cell in cells:
            self.session.edit(StrokeSegment(paint, cell, cell, direction=Direction.EAST), None)

    def cells_of(self, name: str) -> NDArray[np.intp]:
        return np.argwhere(self.ocean.kinds == self.ocean.kind_of(find_species(name)))

    def water(self) -> list[Cell]:
        return [(row, col) for row, col in np.argwhere(self.ocean.kinds == WATER).tolist()]

    def distances(self, cell: Cell, name: str) -> NDArray[np.intp]:
        """In moves, to each fish of a species, in an ocean that wraps."""
        apart = abs(self.cells_of(name) - cell)
        return np.asarray(np.minimum(apart, self.ocean.kinds.shape - apart).sum(axis=1))

    def open_ways(self, food: str = "") -> dict[Direction, Cell]:
        """The steered fish's neighbors that hold water or its food."""
        assert self.ocean.player
        row, col = self.ocean.player.cell
        kinds = [WATER, self.ocean.kind_of(find_species(food))] if food else [WATER]
        ways = {}
        for way, (down, across) in MOVES.items():
            there = (row + down) % self.ocean.rows, (col + across) % self.ocean.cols
            if self.ocean.kinds[there] in kinds:
                ways[way] = there
        return ways


Player = Callable[[Game], None]


# Players with no skill.


def do_nothing(game: Game) -> None:
    """The ocean is played out after every player."""


def play_at_random(game: Game) -> None:
    """Any arrow at each step, or the whole budget on any water, at any steps of the first half."""
    if game.goal.steer:
        game.play(game.goal.steps, lambda game: game.dice.choice(list(Direction)))
    clicks = sum(game.goal.budget.values())
    latest = game.dice.randrange(game.goal.steps // 2)
    for step in sorted(game.dice.randint(0, latest) for _ in range(clicks)):
        game.play(step - game.ocean.steps)
        game.click([game.dice.choice(game.water())])


# Players who know the moral.


def hunt_where_tuna_are_thick(game: Game) -> None:
    def steer(game: Game) -> Direction:
        ways = game.open_ways(food="Tuna")
        return max(ways, key=lambda way: _nearness(game, ways[way], "Tuna"), default=Direction.EAST)

    game.play(game.goal.steps, steer)


def keep_away_from_sharks(game: Game) -> None:
    def danger(cell: Cell) -> float:
        sharks = game.distances(cell, "DewdneyShark")
        return float(100 * (sharks == 1).sum() + (1 / sharks**2).sum())

    def steer(game: Game) -> Direction:
        ways = game.open_ways()
        return min(ways, key=lambda way: danger(ways[way]), default=Direction.EAST)

    game.play(game.goal.steps, steer)


def _nearness(game: Game, cell: Cell, name: str) -> float:
    """A fish counts for a third as much with each move that it is away."""
    return float((3.0 ** -game.distances(cell, name)).sum())


def wall_off_a_corner(game: Game) -> None:
    game.click((row, 11 - row) for row in range(12))


def release_sharks_into_a_grown_school(game: Game) -> None:
    game.play(RELEASE_STEP)
    for _ in range(game.goal.budget["Shark"]):

        def food_to_itself(cell: Cell) -> float:
            return _nearness(game, cell, "Tuna") - (game.distances(cell, "Shark") < 6).sum()

        game.click([max(game.water(), key=food_to_itself)])


def shut_in_the_sick(game: Game) -> None:
    game.click([(10, 9), (11, 9), (12, 9), (7, 2), (7, 3), (7, 6)])
    game.click([(14, 1), (14, 2), (14, 5), (14, 6)])


def build_a_fence_with_gaps(game: Game) -> None:
    posts = {(row, 8) for row in range(1, game.ocean.rows, 2)}
    while posts and not game.outcome():  # a tuna may be in the way
        free = posts.intersection(game.water())
        game.click(sorted(free))
        posts -= free
        game.play(1)


SKILLED: dict[str, Player] = {
    "Be the shark": hunt_where_tuna_are_thick,
    "Be the tuna": keep_away_from_sharks,
    "The last tuna": wall_off_a_corner,
    "Bring back the sharks": release_sharks_into_a_grown_school,
    "The outbreak": shut_in_the_sick,
    "Hiding places": build_a_fence_with_gaps,
}

# Where the player writes a shark, a copy of the rival stands for luck.
COPY_OF_DEWDNEY = """
from wator import Shark

class MyShark(Shark):
    def find_move_locs(self):
        return self.prey_neighbors() or self.empty_neighbors()
"""
BETTER_HUNTER = """
from wator import Shark

class MyShark(Shark):
    def find_move_locs(self):
        water = self.empty_neighbors()
        near_food = [t for t in water if any(self.is_prey(n) for n in self.neighbors_of(t))]
        return self.prey_neighbors() or near_food or water
"""
WAYS_TO_PLAY = ("nothing", "luck", "skill")


def outcomes(challenge: Activity, way: str, oceans: int) -> list[Outcome]:
    """Of one of the WAYS_TO_PLAY, with the seeds from 1 up."""
    files = challenge.fish_files
    player: Player = do_nothing
    with TemporaryDirectory() as folder:
        if challenge.has_starter:
            code = {"nothing": challenge.starter(), "luck": COPY_OF_DEWDNEY, "skill": BETTER_HUNTER}
            files[-1] = Path(folder, challenge.name_for_copy)
            files[-1].write_text(code[way], encoding="utf-8")
        elif way != "nothing":
            player = play_at_random if way == "luck" else SKILLED[challenge.handout.title]
        for file in files:
            load_species(file)
        return [_played_out(Game(challenge, seed), player) for seed in range(1, oceans + 1)]


def _played_out(game: Game, player: Player) -> Outcome:
    player(game)
    game.play(game.goal.steps)
    outcome = game.outcome()
    assert outcome
    return outcome


def main(words: list[str]) -> None:
    print(f"Of {OCEANS} oceans: won by {', by '.join(WAYS_TO_PLAY)}, and three stars by skill")
    for challenge in built_in_challenges():
        if words and not any(word in challenge.name for word in words):
            continue
        stars = {
            way: [each.stars for each in outcomes(challenge, way, OCEANS)] for way in WAYS_TO_PLAY
        }
        wins = [OCEANS - stars[way].count(0) for way in WAYS_TO_PLAY]
        cells = [challenge.handout.title, *wins, stars["skill"].count(3)]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
