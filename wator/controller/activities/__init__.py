"""Lessons and contests in the window: what the player can do with them, and their panels."""
