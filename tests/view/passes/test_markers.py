from wator import BasicFish, DarterFish
from wator.view import style
from wator.view.passes import markers

from ..oceans import ocean_with


def test_a_followed_fish_has_its_candidate_cells_lit(screen):
    shown = screen(ocean_with(BasicFish, 4, 4))
    shown.ocean.follow(4, 4)
    ahead_and_beside = shown.camera.rect_of(3, 4).union(shown.camera.rect_of(5, 5))
    assert shown.box(markers.CANDIDATE) == ahead_and_beside
    assert shown.camera.cell_at(shown.box(style.ACCENT).center) == (4, 4)


def test_a_trail_over_the_seam_does_not_cross_the_ocean(screen):
    shown = screen(ocean_with(DarterFish, 4, 0))
    shown.ocean.follow(4, 0)
    changed = (shown.pixels() != shown.pixels(trail=((4, 6), (4, 8)))).any(axis=2)
    crossed = [col for col in range(1, 9) if changed[shown.camera.rect_of(4, col).center]]
    assert crossed == [6, 7, 8]


def test_a_jump_leaves_a_ring_at_each_end_and_no_line(screen):
    shown = screen(ocean_with(DarterFish, 4, 28, size=(9, 30), wrap=False))
    shown.ocean.follow(4, 28)
    changed = (shown.pixels() != shown.pixels(trail=((4, 2), (4, 20)))).any(axis=2)
    cells = {col: shown.camera.rect_of(4, col) for col in range(22)}
    marked = [col for col, cell in cells.items() if changed[cell.left + 2 : cell.right - 2].any()]
    assert marked == [2, 20, 21]


def test_the_brackets_wait_where_a_followed_fish_has_jumped_to(screen, written):
    jumper = written("def act(self): self.jump() if self.ocean.steps == 0 else None")
    shown = screen(ocean_with(jumper, 0, 0, size=(20, 40), wrap=False))
    shown.ocean.follow(0, 0)
    shown.ocean.step()
    assert max(shown.ocean.followed) > 12
    corner = shown.camera.rect_of(*shown.ocean.followed).inflate(20, 20)
    x, y = slice(corner.left, corner.right), slice(corner.top, corner.bottom)
    early, late = (
        (shown.pixels(progress=each)[x, y] == style.ACCENT).all(axis=2) for each in (0, 1)
    )
    assert early.any()
    assert (early == late).all()


def test_a_fish_that_will_jump_is_not_shown_as_staying(screen, written):
    jumper = written("def act(self): self.jump() if self.chance(0.75) else self.move(self.ahead())")
    shown = screen(ocean_with(jumper, 4, 4))
    assert shown.ocean.outcomes(4, 4) == {None: 0.75, (4, 5): 0.25}
    shown.ocean.follow(4, 4)
    is_lit = (shown.pixels() == markers.CANDIDATE).all(axis=2)
    assert is_lit[shown.camera.rect_of(4, 5).topright[0] - 1, shown.camera.rect_of(4, 5).centery]
    assert not is_lit[shown.camera.rect_of(4, 4).midleft]
    assert is_lit[: shown.camera.rect_of(4, 2).left].any()  # the card's line on the jump
