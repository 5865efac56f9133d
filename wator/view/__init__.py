"""Everything that is drawn. It reads frames of the model, and needs no display."""
