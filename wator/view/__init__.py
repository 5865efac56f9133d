"""Everything that is drawn. It never changes the model, and needs no display."""
