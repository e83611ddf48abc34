"""Every error ebbing raises on purpose. A message says what happened and what to do."""


class EbbingError(Exception):
    """The base of all of ebbing's errors."""


class InputError(EbbingError, ValueError):
    """An argument or a file can't be used as given."""


class NotFoundError(EbbingError, LookupError):
    """No memory, chat or event has that id."""


class SettingsError(EbbingError):
    """The settings file has a wrong key or value."""


class StoreError(EbbingError):
    """The store can't be read or written."""


class ModelError(EbbingError):
    """A model is missing, broken, or failed while running."""
