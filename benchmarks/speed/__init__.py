"""Speed and size, each measured beside its reference in the same run."""
