"""Turn a data set's images into features, on all cores and through the cache."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import FisheyeFeatures, ZernikeFeatures, picture
from galmorph_gui.classify.pool import map_files
from galmorph_gui.errors import ImageError
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.morphology.source import Source
from galmorph_gui.progress import Monitor
from galmorph_gui.training.cache import open_cache
from galmorph_gui.training.datasets import (
    Dataset,
    Example,
    address_state,
    left_out_notes,
    read_address,
)

_NOTHING: Mapping[str, Array] = {}


class Extractor(Protocol):
    """Its repr names its cache."""

    def extract(self, image: SkyImage, source: Source) -> Array: ...


@dataclass(frozen=True, eq=False)
class Samples:
    """A row for each of the data set's examples, in order, and then any oversampled copies."""

    dataset: Dataset
    features: Array
    labels: Array  # class numbers
    origins: Array  # the example that each row comes from

    @property
    def originals(self) -> Array:
        return np.arange(len(self.dataset.examples))

    def with_copies(self, examples: Array) -> Array:
        return np.flatnonzero(np.isin(self.origins, examples))


def extract(
    dataset: Dataset, features: Extractor, monitor: Monitor, known: Mapping[str, Array] = _NOTHING
) -> Samples:
    """Images that cannot be used are left out, and so are repeats, which would leak into tests."""
    addresses = [example.address for example in dataset.examples]
    task = partial(features_of, features)
    left_out: Counter[str] = Counter()
    twins: dict[bytes, list[Example]] = defaultdict(list)
    table = np.empty(0)
    for row, outcome in enumerate(computed(task, repr(features), addresses, monitor, known)):
        if isinstance(outcome, ImageError) or outcome.size == 0:
            is_unread = isinstance(outcome, ImageError)
            left_out["they cannot be read" if is_unread else "they hold no source to judge"] += 1
            continue
        if table.size == 0:
            table = np.empty((len(addresses), *outcome.shape), outcome.dtype)
        digest = hashlib.sha256(outcome.tobytes()).digest()
        if digest not in twins:
            table[len(twins)] = outcome
        twins[digest].append(dataset.examples[row])
    examples: list[Example] = []
    for row, same in enumerate(twins.values()):
        if len({example.label for example in same}) > 1:
            left_out["the same image has two labels"] += len(same)
        else:
            left_out["they repeat another image"] += len(same) - 1
            table[len(examples)] = table[row]
            examples.append(same[0])
    usable = replace(dataset, examples=examples, notes=dataset.notes + left_out_notes(left_out))
    usable.check()
    numbers = {name: number for number, name in enumerate(usable.classes)}
    labels = np.array([numbers[example.label] for example in examples])
    return Samples(usable, table[: len(examples)], labels, np.arange(len(examples)))


def oversampled(samples: Samples, features: ZernikeFeatures, monitor: Monitor) -> Samples:
    """Add the moments of the red, green and blue planes of the smallest class's images."""
    minority = np.flatnonzero(samples.labels == np.bincount(samples.labels).argmin())
    addresses = [samples.dataset.examples[row].address for row in minority]
    planes: list[Array] = []
    for outcome in computed(partial(_per_band, features), f"bands/{features}", addresses, monitor):
        if isinstance(outcome, ImageError):
            raise ImageError(f"{samples.dataset.examples[minority[len(planes)]].name}: {outcome}")
        planes.append(outcome)
    origins = np.concatenate([samples.origins, minority.repeat(3)])
    table = np.concatenate([samples.features, *planes])
    return Samples(samples.dataset, table, samples.labels[origins], origins)


def features_of(features: Extractor, address: str) -> Array:
    """Empty if inference would refuse to judge the image."""
    image = read_address(address)
    source = segment(image)
    if source is None or "too-small" in source.flags:
        return np.empty(0)
    values = features.extract(image, source)
    return values.astype(np.float16) if isinstance(features, FisheyeFeatures) else values


def _per_band(features: ZernikeFeatures, address: str) -> Array:
    image = read_address(address)
    source = segment(image)
    assert source is not None
    return features.of_planes(picture(image, source, features.frame).transpose(2, 0, 1))


def computed(
    task: Callable[[str], Array],
    subject: str,
    addresses: Sequence[str],
    monitor: Monitor,
    known: Mapping[str, Array] = _NOTHING,
) -> Iterator[Array | ImageError]:
    with open_cache(subject) as cache:
        missing = {}  # the key of each address that the cache lacks

        def recall(address: str) -> Array | None:
            key = f"{address}/{address_state(address)}"
            if (saved := known[address] if address in known else cache.get(key)) is None:
                missing[address] = key
            return saved

        with closing(map_files(task, addresses, monitor=monitor, known=recall)) as outcomes:
            for done, (address, outcome) in enumerate(outcomes, 1):
                if (key := missing.pop(address, None)) and not isinstance(outcome, ImageError):
                    cache.put(key, outcome)
                monitor.report("Computing features", done, len(addresses))
                yield outcome
