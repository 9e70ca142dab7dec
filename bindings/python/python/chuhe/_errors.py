"""What bad input raises."""


class PositionError(ValueError):
    """The text sets up no legal position."""


class MoveError(ValueError):
    """The text is no move, is ambiguous, or names an illegal one."""


class ReadError(ValueError):
    """A game, or a whole file, cannot be read."""


class FileWarning(UserWarning):
    """A game was read with a doubt, or written with a loss."""
