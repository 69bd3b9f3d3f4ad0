"""What Truism withholds: slurs, demeaning claims about groups of people, and the operator's blocklist."""

from truism.safety.guard import Guard

__all__ = ["Guard"]
