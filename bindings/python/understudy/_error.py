from typing import Literal

Kind = Literal["io", "malformed", "unsupported", "too-large", "unusable", "usage"]


class Error(Exception):
    """The one exception of Understudy. Its text names the file, the cause and what to do."""

    def __init__(self, message: str, kind: Kind = "usage") -> None:
        super().__init__(message)
        self.kind = kind
