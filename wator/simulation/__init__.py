"""The running game: start and stop, the worker thread, frames, rewind and undo."""
