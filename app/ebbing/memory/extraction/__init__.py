"""From a message to the facts in it."""
