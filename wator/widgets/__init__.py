"""The controls that panels and dialogs are built from. They know nothing of oceans."""
