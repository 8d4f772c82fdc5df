"""Find the images under some paths, and hand them over as they turn up."""

import time
from collections.abc import Iterator

from galmorph_gui.images.files import find_images
from galmorph_gui.progress import Monitor
from galmorph_gui.review.item import Item

_SCREENFUL = 100


def items_in_parts(paths: list[str], monitor: Monitor) -> Iterator[list[Item]]:
    """The first screenful soon, and then a few parts a second."""
    found: list[Item] = []
    due = time.monotonic() + 0.1
    for path in find_images(paths):
        found.append(Item(path))
        if len(found) >= _SCREENFUL and time.monotonic() > due:
            monitor.check()
            yield found
            found, due = [], time.monotonic() + 0.3
    yield found
