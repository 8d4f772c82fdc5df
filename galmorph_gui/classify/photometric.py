"""Inference on catalogues: the stage that the columns allow gives each row's probability."""

from dataclasses import dataclass, replace

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.prediction import UNCERTAIN_BELOW
from galmorph_gui.classify.weights import Weights, plain_load_errors
from galmorph_gui.errors import ModelError
from galmorph_gui.photometry.catalogue import Catalogue, typed_galaxy
from galmorph_gui.photometry.physics import ABSOLUTE_MAGNITUDES, BANDS
from galmorph_gui.photometry.types import EARLY, TYPES
from galmorph_gui.progress import Monitor

_ROWS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Answers:
    """One for each of a catalogue's rows."""

    catalogue: Catalogue
    p_early: Array  # NaN where there is no answer
    flags: dict[str, Array]
    model: str  # with the fallback that answered, if one did

    @property
    def types(self) -> Array:
        kinds = np.select([self.p_early > 0.5, self.p_early <= 0.5], [0, 1], 2)
        return np.array([*TYPES, ""], object)[kinds]  # type: ignore[no-any-return]

    def flags_of(self, row: int) -> list[str]:
        return [name for name, is_raised in self.flags.items() if is_raised[row]]

    def columns(self) -> dict[str, Array]:
        """What `galmorph photometry` adds to the catalogue."""
        rows, known = len(self.p_early), self.catalogue.quantities
        codes = 2 ** np.arange(len(self.flags)) @ np.array(list(self.flags.values()))
        _, examples, kinds = np.unique(codes, return_index=True, return_inverse=True)
        return {
            **{
                name: known.get(name, np.full(rows, np.nan)).round(4)
                for name in ABSOLUTE_MAGNITUDES
            },
            "predicted_type": self.types,
            "p_early": self.p_early,
            "flags": np.array([";".join(self.flags_of(int(row))) for row in examples], "O")[kinds],
            "model": np.full(rows, self.model, object),
            "error": self.catalogue.errors,
        }


def classify_catalogue(
    catalogue: Catalogue, manifest: Manifest, monitor: Monitor | None = None
) -> Answers:
    known, monitor = catalogue.quantities, monitor or Monitor()
    with plain_load_errors(manifest):
        able = [s for s in manifest.stages if set(s.preprocessing["features"]) <= known.keys()]
    if not able:
        needs = {"M_r": "redshifts", "R50/R90": "petroR50_r and petroR90_r"}
        lacks = " and no ".join(words for name, words in needs.items() if name not in known)
        raise ModelError(
            f"{catalogue.name} has no {lacks or 'known features'}, which {manifest.name} needs: "
            "use the model best."
        )
    stage = able[0]
    weights, rows = Weights(manifest, stage), np.flatnonzero(catalogue.is_usable)
    with plain_load_errors(manifest):
        early = stage.classes.index(EARLY)
        features = np.column_stack([known[name] for name in stage.preprocessing["features"]])
        is_outside = catalogue.flags["out-of-range"].copy()
        for name, (low, high) in stage.preprocessing["ranges"].items():
            is_outside |= (known[name] < low) | (known[name] > high)
        fallback = stage.preprocessing["fallback"]
    p_early = np.full(len(catalogue), np.nan)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        monitor.report("Classifying", start, len(rows))
        part = rows[start : start + _ROWS_AT_ONCE]
        p_early[part] = weights.run(features[part])[0][:, early]
    p_early = p_early.clip(0, 1).round(6)
    is_uncertain = np.maximum(p_early, 1 - p_early) < UNCERTAIN_BELOW
    flags = catalogue.flags | {"out-of-range": is_outside, "uncertain": is_uncertain}
    model = manifest.identity.replace("@", f"/{fallback}@") if fallback else manifest.identity
    return Answers(catalogue, p_early, flags, model)


def check_photometric(manifest: Manifest) -> None:
    """Raises ModelError unless each stage answers for an ordinary galaxy."""
    magnitudes = dict(zip(BANDS, ("18", "17", "16.5", "16.2", "16"), strict=True))
    galaxy = typed_galaxy(magnitudes | {"petroR50_r": "3", "petroR90_r": "7", "redshift": "0.05"})
    for stage in manifest.stages:
        classify_catalogue(galaxy, replace(manifest, stages=[stage]))
