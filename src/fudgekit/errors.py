"""The errors that bad input raises. Each message names the cause and the cure."""


class FudgeError(Exception):
    """Input that fudgekit cannot use."""


class LimitError(FudgeError):
    """Input past one of the stated limits."""


class IllegalMoveError(FudgeError):
    """A well-formed request that the rules do not allow now."""
