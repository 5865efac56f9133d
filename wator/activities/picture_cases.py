"""A lesson's own cases: whole steps from a teacher's pictures, in which every fish swims."""

from wator.activities.answer import Answer
from wator.activities.cases import Case
from wator.activities.comparison import ERRORS_TO_FAIL, gaps_between, is_too_far
from wator.activities.difference import Difference, percent
from wator.activities.pictures import Cell, Picture, drawn, fish_in, word_for
from wator.activities.tank import LETTERS, Outcomes, empty_ocean, picture_maker
from wator.engine.watchdog import Endless
from wator.errors import UserError
from wator.files.handout import PictureCase, rows_in
from wator.model.fish import Fish
from wator.model.ocean.odds import Odds, PictureOdds
from wator.model.ocean.text_picture import ARROWS, ROCK_MARK, Group, groups_in
from wator.model.species.traits import checked_settings, setting_named


class PictureCheck:
    """One species in one case. A UserError means that the case is at fault."""

    def __init__(self, case: PictureCase, answer: Answer, species: type[Fish]) -> None:
        self._case = case
        self._answer = answer
        self._species = species
        self._before = self._picture(case.before)
        if not fish_in(self._before):
            raise UserError(f'the case "{case.name}" has no {answer.name} in its before')
        self.is_sampled = False
        self.is_stuck = False

    def difference(self) -> Difference | None:
        case = self._case
        chances = case.chances or [1.0] * len(case.after)
        expected = Odds(dict(zip(map(self._picture, case.after), chances, strict=True)))
        shown = Case(
            case.name, self._before, case.steps, case.wrap, case.age or 0, case.hunger or 0
        )
        found = Difference(shown, 0, self._before, expected, Odds())
        try:
            got = self._outcomes()
        except UserError as error:
            self.is_stuck = isinstance(error.__cause__, Endless | MemoryError)
            return found._replace(error=str(error))
        self.is_sampled = got.is_sampled
        fault = self._fault_in(expected, got)
        told = f'In the case "{case.name}", your fish {fault}.'
        has_chances = bool(case.chances)
        return found._replace(got=got, told=told, shows_chances=has_chances) if fault else None

    def _fault_in(self, expected: Outcomes, got: Outcomes) -> str:
        if got.keys() - expected.keys():
            return "can end up in a way that is not expected"
        if expected.keys() - got.keys():
            return "never ends up in one of the ways that it should"
        least, _ = gaps_between(expected, got, ERRORS_TO_FAIL)
        if self._case.chances and is_too_far(least):
            worst = max(expected, key=lambda each: abs(expected[each] - got[each]))
            how_often = f"{percent(got[worst], got.is_sampled)} of the time"
            return f"ends up in one way {how_often}, not {percent(expected[worst])}"
        return ""

    def _outcomes(self) -> Outcomes:
        case = self._case
        ocean = empty_ocean(len(self._before), len(self._before[0]), case.wrap)
        groups = self._groups(case.before)
        for species in {group.species for group in groups if group.species} | {self._species}:
            name = self._answer.name if species is self._species else species.__name__
            given = {
                setting: value
                for owner, setting, value in self._answer.settings
                if owner == name and setting_named(species, setting)
            }
            ocean.configure(species, checked_settings(species, given))
        life = {self._species: (case.age or 0, case.hunger or 0)}
        odds = PictureOdds(ocean, groups, bool(case.moves_only), life)
        return odds.moments_after(case.steps).seen_as(picture_maker(ocean, self._species, ""))

    def _groups(self, text: str) -> list[Group]:
        name = self._answer.name
        legend = dict.fromkeys((name.removeprefix("My"), name), self._species)
        try:
            groups = groups_in(rows_in(text), legend)
        except UserError as error:
            raise UserError(f'the case "{self._case.name}": {error}') from None
        if any(group.species and group.direction is None for group in groups):
            raise UserError(f'the case "{self._case.name}": each fish needs ^, >, v or <')
        return groups

    def _picture(self, text: str) -> Picture:
        words: dict[Cell, str] = {}
        for species, direction, rows, cols in self._groups(text):
            word = ROCK_MARK
            if species:
                name = "" if species is self._species else species.__name__
                word = word_for(LETTERS.get(name, name), ARROWS[direction or 0])
            words |= dict.fromkeys(zip(rows, cols, strict=True), word)
        lines = rows_in(text)
        return drawn(len(lines), len(lines[0]), words)
