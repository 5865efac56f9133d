"""A small editor for Python. prompt_toolkit keeps its text, and Pygments colors it."""
