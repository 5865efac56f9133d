from wator import DewdneyShark


class Hunter(DewdneyShark):
    """Eats a fish that is beside it, or else wanders."""

    color = "#ff6b6b"
    gestation = None
    starvation = None
