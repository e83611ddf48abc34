"""A private assistant that remembers you and forgets as people do."""
