"""The ocean, its fish and the running game. Nothing here knows pygame."""
