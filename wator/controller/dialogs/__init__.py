"""The cards that open over the game, and take all input until they close."""
