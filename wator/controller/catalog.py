"""The species that the window offers."""

from wator.model.fish import Fish
from wator.model.species import all_species


class Catalog(dict[str, type[Fish]]):
    """By name, in tree order.

    A class is known from the moment that it is defined, and is checked only when its file has run.
    So the window keeps its own list, and takes new classes in only after a load that went well.
    """

    def __init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        self.clear()
        self.update({species.__name__: species for species in all_species()})
