"""The parts of the chat screen, a widget a file."""
