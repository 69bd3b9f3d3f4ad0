"""Everything that Truism raises on purpose."""


class TruismError(Exception):
    """The base of Truism's errors. Its message names the cause."""


class InputError(TruismError, ValueError):
    """A request holds a value that cannot be answered."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.field = field
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}"


class DataError(TruismError):
    """A file, index or model is missing, damaged or in the wrong format."""
