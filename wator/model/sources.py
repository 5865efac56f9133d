"""The text that a function was made from, kept as it was, however its file changes later."""

import linecache
from typing import Any


def remember_source(scope: dict[str, Any], filename: str, text: str) -> None:
    scope.setdefault("__wator_sources__", {})[filename] = text


def note_source(scope: dict[str, Any], filename: str) -> None:
    """Remembers a file as it is now, unless its text was handed over already."""
    if not scope.get("__wator_loaded__") or filename not in scope["__wator_sources__"]:
        linecache.checkcache(filename)
        remember_source(scope, filename, "".join(linecache.getlines(filename, scope)))


def source_text(scope: dict[str, Any], filename: str) -> str:
    """The whole file or notebook cell. Empty for code typed at a bare prompt."""
    if filename not in scope.get("__wator_sources__", {}):
        note_source(scope, filename)
    return str(scope["__wator_sources__"][filename])
