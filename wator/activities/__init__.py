"""Lessons, challenges and contests: what they are, and how each is judged. See activity.py."""
