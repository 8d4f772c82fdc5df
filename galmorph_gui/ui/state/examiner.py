"""Read, analyse and classify one file. All of it runs on the inspector's lanes."""

from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

from galmorph_gui.arrays import Array
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.result import Result
from galmorph_gui.classify.worker import Worker, attempt
from galmorph_gui.errors import GalMorphError, ImageError, ModelError
from galmorph_gui.images.edit import NO_EDIT, Edit
from galmorph_gui.images.files import file_state
from galmorph_gui.review.item import Item
from galmorph_gui.ui.state import isolated

if TYPE_CHECKING:  # the window opens before these are imported
    from galmorph_gui.classify.analysis import Analysis
    from galmorph_gui.classify.model import Model
    from galmorph_gui.images.sky_image import SkyImage
    from galmorph_gui.morphology.source import Source

_REMEMBERED = 4
_SMALL_BYTES = 32 << 20


@dataclass(frozen=True, eq=False)
class Inspection:
    item: Item
    result: Result
    image: SkyImage | None = None
    analysis: Analysis | None = None
    outlines: list[Array] = field(default_factory=list)
    neighbour_outlines: list[Array] = field(default_factory=list)
    edit: Edit = NO_EDIT
    unedited: SkyImage | None = None

    @property
    def is_small(self) -> bool:
        """Only such images are kept, or have the next one read ahead."""
        return self.image is not None and self.image.pixels.nbytes < _SMALL_BYTES


class Examiner:
    def __init__(self, edit_of: Callable[[Item, str | None], Edit]) -> None:
        self._edit_of = edit_of
        self.reader: Worker | None = None
        self.models: dict[tuple[str, str], Model] = {}  # by name and fingerprint
        self._recent: OrderedDict[object, Inspection] = OrderedDict()

    def model(self, manifest: Manifest) -> Model:
        from galmorph_gui.classify.model import Model

        key = manifest.name, manifest.fingerprint
        if (model := self.models.get(key)) is None:
            model = self.models[key] = Model(manifest)
        return model

    def keep_models(self, manifests: list[Manifest]) -> None:
        """Let go of any others."""
        wanted = {(each.name, each.fingerprint) for each in manifests}
        self.models = {key: model for key, model in self.models.copy().items() if key in wanted}

    def examine(self, item: Item, manifest: Manifest, shown: Inspection | None) -> Inspection:
        """The pixels of a recent inspection, or of the one that is shown, are not read again."""
        state = file_state(item.path)
        key = item, state, manifest.fingerprint
        known = self._recent.pop(key, None)
        outcome: Inspection | GalMorphError
        if known and known.edit == self._edit_of(item, known.result.object_key):
            outcome = known
        else:
            if shown and shown.item is item and shown.result.file_state == state:
                known = shown
            image = known.unedited if known else None
            outcome = attempt(
                lambda path: self._analyse(
                    item, image or self._read(path, manifest), state, manifest
                ),
                item.path,
            )
        if isinstance(outcome, GalMorphError):
            return Inspection(item, Result(error=str(outcome)))
        if outcome.is_small:
            self._recent[key] = outcome
            if len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
        return outcome

    def _read(self, path: str, manifest: Manifest) -> SkyImage:
        def load_the_rest() -> None:
            """It is slow the first time, so it is done while the file is being read."""
            with suppress(ModelError):  # the analysis meets it again
                self.model(manifest)
            if ".fit" in path.lower():
                import_module("astropy.wcs.utils")

        assert self.reader is not None
        if isinstance(parcel := self.reader.call(path, load_the_rest), ImageError):
            raise parcel
        return isolated.unwrap(parcel)

    def _analyse(
        self, item: Item, unedited: SkyImage, state: str, manifest: Manifest
    ) -> Inspection:
        from galmorph_gui.classify.analysis import analyse, classify_source

        image = unedited.with_edit(edit := self._edit_of(item, unedited.object_key))
        analysis = analyse(image)
        source = analysis.source if analysis else None
        with ThreadPoolExecutor(1) as beside:  # the model leaves a core free
            outlines = beside.submit(_outlines, source)
            result = classify_source(self.model(manifest), image, source, state)
        return Inspection(item, result, image, analysis, *outlines.result(), edit, unedited)


def _outlines(source: Source | None) -> tuple[list[Array], list[Array]]:
    return (source.outlines(), source.outlines(neighbours=True)) if source else ([], [])
