"""The two types, the diagram's three, and the words that people use for them."""

import re
from functools import lru_cache
from unicodedata import normalize

EARLY, LATE = TYPES = ("early", "late")
SPIRAL, LATE_SPIRAL = "spiral", "late-spiral"

# Matched in lower case, without spaces, hyphens and brackets. As in the paper, S0a is late.
_SPELLINGS = {
    EARLY: r"early(type)?|etg|e[0-7]?|es0|ell?|elliptical|lenticular|sa?b?0",
    LATE: r"late(type)?|ltg|l|dis[ck]|edgeon",
    SPIRAL: r"spiral|sp?|sb|sa?b?(0a|a|ab|b|bc|c|cd)",
    LATE_SPIRAL: r"latespiral|ls|irregular|irr|i[ab]*m|bcg|sa?b?(d|dm|m)",
}


@lru_cache(maxsize=256)
def finest_type(label: str | None) -> str:
    """One of the four above, or empty for a label that names none."""
    word = re.sub(r"[\s_/().-]+", "", normalize("NFKC", label or "")).casefold()
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, word)), "")


def early_or_late(label: str | None) -> str:
    kind = finest_type(label)
    return LATE if kind in (SPIRAL, LATE_SPIRAL) else kind
