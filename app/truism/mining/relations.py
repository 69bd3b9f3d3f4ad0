"""The relations that patterns can find."""

from truism.index.patterns import KINDS

# Each relation with the kind of word that fills its tail, as a place in KINDS.
MINED = {
    "HasProperty": KINDS.index("JJ"),
    "NotHasProperty": KINDS.index("JJ"),
    "HasA": KINDS.index("NN"),
    "MadeOf": KINDS.index("NN"),
    "AtLocation": KINDS.index("NN"),
    "IsA": KINDS.index("NN"),
    "CapableOf": KINDS.index("VB"),
    "UsedFor": KINDS.index("VB"),
}
DENIAL = "NotHasProperty"
