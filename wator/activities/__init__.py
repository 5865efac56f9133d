"""Lessons, checking students' files against an answer, and contests between them."""
