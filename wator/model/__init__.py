"""The ocean, its settings and its fish: all that a student reads. Nothing here knows pygame."""
