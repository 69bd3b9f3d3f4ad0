"""Where the files that ship with Truism lie."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout keeps them at its top level.
_ROOT = _PACKAGE if (_PACKAGE / "indexes").is_dir() else _PACKAGE.parents[1]

INDEXES = _ROOT / "indexes"
MODELS = _ROOT / "models"
JOINT_MODEL = MODELS / "joint"
