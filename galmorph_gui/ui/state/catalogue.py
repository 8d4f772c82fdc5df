"""The open catalogue: its answers, people's corrections, and its rows' images."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from galmorph_gui.arrays import Array
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.errors import GalMorphError
from galmorph_gui.photometry.diagram import Boundaries
from galmorph_gui.photometry.sample import Cuts
from galmorph_gui.progress import Monitor
from galmorph_gui.review.annotation import TYPE, Mark
from galmorph_gui.review.catalogue_rows import Review
from galmorph_gui.review.item import Item
from galmorph_gui.review.project import Project
from galmorph_gui.ui.state.activity import Activity
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.state.store import Store

if TYPE_CHECKING:  # the window opens before these are imported
    import pyarrow as pa

    from galmorph_gui.review.matching import Matcher


@dataclass(frozen=True)
class Choices:
    """What the project remembers."""

    path: str = ""
    overrides: dict[str, str] = field(default_factory=dict)
    cuts: Cuts = field(default_factory=Cuts)


class OpenCatalogue(Activity):
    loaded = Signal()  # the table or the answers are new, or gone
    reviewed = Signal()  # the corrections, boundaries or matches are too
    said = Signal(str)

    def __init__(self, collection: Collection, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.choices, self.boundaries = Choices(), Boundaries()
        self.manifest: Manifest | None = None
        self.table: pa.Table | None = None  # even if its columns are not understood
        self.review: Review | None = None
        self.problem = ""
        self.quick_lane = Lane(self)
        self._collection, self._store = collection, store
        self._matcher: Matcher | None = None
        self._rows_of: dict[Item, int] = {}
        self._is_unsaved = False  # it was opened before any project was
        self._match_soon = QTimer(self, singleShot=True)
        self._match_soon.timeout.connect(self._match)
        collection.results_changed.connect(self._note_images)
        collection.annotated.connect(self._update)
        store.opened.connect(self._recall)

    @property
    def is_idle(self) -> bool:
        return not self._match_soon.isActive()

    def open(self, path: str) -> None:
        """An empty path closes it."""
        self.table = None
        self.choose(**vars(Choices(path)))

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        self._remember()
        self._load()

    def use(self, manifest: Manifest) -> None:
        if manifest != self.manifest:
            self.manifest = manifest
            self._load()

    def set_boundaries(self, boundaries: Boundaries) -> None:
        self.boundaries = boundaries
        self._save("boundaries", asdict(boundaries))
        self._update()

    def label(self, rows: Array, kind: str) -> None:
        """An empty kind takes the label back."""
        if not (self.review and len(rows)):
            return
        catalogue, annotations = self.review.answers.catalogue, dict(self._collection.annotations)
        count = f" ({len(rows):,} rows)" if len(rows) > 1 else ""
        title = (f"Labelled {kind}" if kind else "Cleared the type") + count

        def write(project: Project) -> None:
            from galmorph_gui.review.catalogue_labels import row_keys

            keys = row_keys(catalogue, annotations).take(rows).to_pylist()
            project.apply(title, (Mark(key, project.me, TYPE, kind) for key in keys))

        self._store.run(write, lambda _: self.said.emit(title))

    def close(self) -> None:
        super().close()
        self.quick_lane.close()

    def _save(self, name: str, value: object) -> None:
        if self._store.path:
            self._store.run(lambda project: project.set_setting(name, value))

    def _remember(self) -> None:
        self._is_unsaved = self._store.path is None
        self._save("catalogue", asdict(self.choices))

    def _recall(self) -> None:
        def restore(saved: list[dict[str, Any]]) -> None:
            choices, boundaries = saved
            self.boundaries = Boundaries.of(boundaries)
            if choices and not self._is_unsaved:
                self.table = self.table if choices["path"] == self.choices.path else None
                self.choose(**choices | {"cuts": Cuts(**choices["cuts"])})
            elif self.choices.path:
                self._remember()
                self._update()

        names = "catalogue", "boundaries"
        self._store.run(lambda project: [project.setting(name, {}) for name in names], restore)

    def _load(self) -> None:
        self.cancel()
        self.lane.drop("job")
        if self.table is None:
            self._publish(None, None)
        if self.choices.path and self.manifest:
            work = partial(_classified, self.choices, self.table, self.manifest)
            self.start("Reading the catalogue", work, lambda outcome: self._publish(*outcome))
        else:
            self._finish()

    def _publish(
        self, table: pa.Table | None, outcome: tuple[Review, Matcher] | str | None
    ) -> None:
        self.quick_lane.drop("review")
        self.quick_lane.drop("match")
        self.table, self._rows_of = table, {}
        self.review, self._matcher = outcome if isinstance(outcome, tuple) else (None, None)
        self.problem = outcome if isinstance(outcome, str) else ""
        self.loaded.emit()
        self._show_review(self.review)
        self._update()
        self._match()

    def _note_images(self) -> None:
        if self.review and not self._match_soon.isActive():
            self._match_soon.start(300 + len(self._collection.items) // 10)

    def _match(self) -> None:
        def use(rows_of: dict[Item, int]) -> None:
            if rows_of != self._rows_of:
                self._rows_of = rows_of
                self._update()

        if self._matcher:
            match = partial(self._matcher.match, self._collection.items)
            self.quick_lane.submit(match, use, key="match")

    def _update(self) -> None:
        if not (review := self.review):
            return
        annotations = dict(self._collection.annotations)
        new = {"boundaries": self.boundaries, "rows_of": self._rows_of}

        def rebuild() -> Review | None:
            from galmorph_gui.review.catalogue_labels import corrections

            corrected = corrections(review.answers.catalogue, annotations)
            if (corrected == review.corrected).all() and new.items() <= vars(review).items():
                return None
            return replace(review, corrected=corrected, **new).prepared()  # type: ignore[arg-type]

        def show(rebuilt: Review | None) -> None:
            if rebuilt:
                self._show_review(rebuilt)

        self.quick_lane.submit(rebuild, show, key="review")

    def _show_review(self, review: Review | None) -> None:
        self.review = review
        types: dict[Item, str] = {}
        if review:
            types = {
                i: review.corrected[n] or review.predicted[n] for i, n in review.rows_of.items()
            }
        self._collection.set_photometric_types(types)
        self.reviewed.emit()


def _classified(
    choices: Choices, table: pa.Table | None, manifest: Manifest, monitor: Monitor
) -> tuple[pa.Table | None, tuple[Review, Matcher] | str]:
    """The table, if it can be read, with its review or the reason that there is none."""
    from galmorph_gui.classify.photometric import classify_catalogue
    from galmorph_gui.photometry.catalogue import interpret, read_columns
    from galmorph_gui.review.catalogue_labels import corrections
    from galmorph_gui.review.matching import Matcher
    from galmorph_gui.tables.reader import naming

    path = Path(choices.path)
    try:
        table = read_columns(path, choices.overrides) if table is None else table
        monitor.check()
        with naming(Path(path.name)):
            catalogue = interpret(table, choices.overrides, path.name)
        answers = classify_catalogue(catalogue, manifest, monitor)
        review = Review(
            answers, *choices.cuts.apply(catalogue), corrections(catalogue, {}), Boundaries()
        )
    except GalMorphError as error:
        return table, str(error)
    return table, (review.prepared(), Matcher(catalogue))
