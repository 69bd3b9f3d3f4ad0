"""Self-hosted commonsense: what a thing is like, and whether a statement is plausible."""

from typing import TYPE_CHECKING

from truism.errors import DataError, InputError, TruismError

if TYPE_CHECKING:
    from truism.engine import Truism
else:

    def __getattr__(name):
        """Import the engine when it is first named, so that `import truism` costs nothing."""
        if name != "Truism":
            raise AttributeError(f"module 'truism' has no attribute {name!r}")
        from truism.engine import Truism

        return Truism


__version__ = "0.2.0"
__all__ = ["DataError", "InputError", "Truism", "TruismError"]
