"""Where the art, the fonts, the theme and the gallery are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_assets"  # where a wheel and the frozen app carry the checkout's folder

ASSETS = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent / "assets"
