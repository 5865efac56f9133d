from wator import Fish


class MySplitFish(Fish):
    """Give finding the cells and picking one a method each."""

    def next_location(self):
        # The first job: find the cells.
        cells = []
        for there in self.empty_neighbors():
            if there != self.behind():
                cells.append(there)
        # The second job: pick one.
        if not cells:
            return self.location
        return self.choose(cells)

    def ok_to_move(self, there):
        return self.is_empty(there)
