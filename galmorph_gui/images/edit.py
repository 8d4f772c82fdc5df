"""A person's corrections to an image's segmentation. Positions and lengths are in its pixels."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

Dab = tuple[float, float, float, bool]  # x, y, radius, and whether it paints or erases


@dataclass(frozen=True)
class Edit:
    target: tuple[float, float] | None = None  # a point of the source to take
    threshold: float = 1.0  # the outline's level, over the usual one
    dabs: tuple[Dab, ...] = ()
    crop: tuple[float, float, float] | None = None  # x, y and half the side

    @classmethod
    def of(cls, saved: str) -> Edit:
        if not saved:
            return NO_EDIT
        fields = json.loads(saved)
        fields["dabs"] = [tuple(dab) for dab in fields.get("dabs", ())]
        fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
        return cls(**fields)

    def saved(self) -> str:
        """Empty if it changes nothing."""
        return "" if self == NO_EDIT else json.dumps(asdict(self), separators=(",", ":"))


NO_EDIT = Edit()
Edits = Mapping[str, Edit]  # by object key
NO_EDITS: Edits = {}
