"""Oceans on disk: .toml scenarios, .wator snapshots, the case study's .dat, and CSV tables."""

from wator.files.disk import atomic_write, check_writable
from wator.files.formats import OPENABLE, SAVABLE, load, open_file, read_settings, save
from wator.files.scenario import Opened
from wator.files.table import count_lines, header_line, write_counts

__all__ = [
    "OPENABLE",
    "SAVABLE",
    "Opened",
    "atomic_write",
    "check_writable",
    "count_lines",
    "header_line",
    "load",
    "open_file",
    "read_settings",
    "save",
    "write_counts",
]
