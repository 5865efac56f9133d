from wator import Fish


class MyTuna(Fish):
    """Wa-Tor's prey."""

    def ok_to_move(self, there):
        # Return True if it may move into that cell.
        # Try self.is_empty(...).
        return False
