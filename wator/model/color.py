"""Colors as students write them."""

from PIL import ImageColor

from wator.colors import Color as Color
from wator.errors import UserError

WAYS = 'a name such as "orchid", or "#da70d6", or (218, 112, 214)'


def checked_color(written: object) -> Color:
    try:
        parts = (
            written
            if isinstance(written, tuple | list)
            else ImageColor.getrgb(str(written).replace(" ", ""))[:3]
        )
    except ValueError:
        parts = ()
    if len(parts) != 3 or not all(type(part) is int and 0 <= part <= 255 for part in parts):
        raise UserError(f"{written!r} is not a color: use {WAYS}")
    return parts[0], parts[1], parts[2]
