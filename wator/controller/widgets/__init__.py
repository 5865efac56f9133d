"""The controls that the panels and dialogs are built from: pygame_gui's, in our own theme."""
