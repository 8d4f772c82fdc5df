"""Find columns by name, in any letter case and with any spacing."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from galmorph_gui.errors import TableError

# Each wanted column, with the names that it may have in a file, best first.
Wanted = Mapping[str, Sequence[str]]
Choice = Callable[[list[str]], Sequence[int]]  # from a file's names, the places of those to read


def plain(name: str) -> str:
    return re.sub(r"[\s_#-]+", "", name).casefold()


def find(names: Sequence[str], wanted: Wanted) -> dict[str, list[int]]:
    """For each wanted column that is there, the places of the columns with its best name."""
    spelt = [plain(name) for name in names]
    found = {}
    for key, aliases in wanted.items():
        if alias := next((each for each in map(plain, aliases) if each in spelt), None):
            found[key] = [index for index, name in enumerate(spelt) if name == alias]
    return found


def places(names: Sequence[str], required: Collection[str], wanted: Wanted) -> dict[str, int]:
    found = find(names, wanted)
    if missing := [
        key if key in wanted[key] else wanted[key][0] for key in required if key not in found
    ]:
        raise TableError(f"has no column “{'” or “'.join(missing)}”. {listing(names)}")
    for first, *again in found.values():
        if again:
            raise TableError(f"has more than one column called “{names[first]}”.")
    return {key: indices[0] for key, indices in found.items()}


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(name[:40] for name in names[:12]) + (", …" if len(names) > 12 else "")
    return f"Its columns are: {shown}."
