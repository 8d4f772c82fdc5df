"""Draw Ghaderi et al.'s samples from the Galaxy Zoo 2 release."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from galmorph_gui.errors import TrainingError
from galmorph_gui.images.files import find_images, has_image_suffix
from galmorph_gui.tables.cells import to_numbers
from galmorph_gui.tables.reader import read_table
from galmorph_gui.training import credits
from galmorph_gui.training.datasets import IN_ZIP, Dataset, Example, left_out_notes
from galmorph_gui.training.settings import GATE_GALAXIES_PER_TYPE, PAPER_COUNTS, Settings

_ANSWERS = {
    "spiral": [
        "t01_smooth_or_features_a02_features_or_disk",
        "t02_edgeon_a05_no",
        "t04_spiral_a08_spiral",
    ],
    "elliptical": [
        "t01_smooth_or_features_a01_smooth",
        "t07_rounded_a16_completely_round",
        "t06_odd_a15_no",
    ],
    "odd": ["t06_odd_a14_yes"],
}
# A galaxy that passes two cuts gets the rarer, more particular class.
_PRECEDENCE = ["non-galaxy", "odd", "spiral", "elliptical"]


@dataclass(frozen=True, eq=False)
class Release:
    """One row per galaxy: `id`, `address`, `is_artifact`, and each type's weakest vote."""

    rows: pd.DataFrame

    @classmethod
    def read(cls, catalogue: Path, mapping: Path, images: Path) -> Release:
        fractions = {
            a: (f"{a}_weighted_fraction",) for answers in _ANSWERS.values() for a in answers
        }
        table = read_table(catalogue, {"id": ("dr7objid",), "class": ("gz2_class",), **fractions})
        if table.empty:
            raise TrainingError(f"{catalogue} has no rows.")
        rows = pd.DataFrame({"id": _identifiers(table["id"], catalogue)})
        rows["is_artifact"] = table["class"].str.strip().str.upper() == "A"
        for name, answers in _ANSWERS.items():
            rows[name] = table[answers].apply(to_numbers).min(axis=1, skipna=False)

        assets = read_table(mapping, {"id": ("objid",), "asset": ("asset_id",)})
        assets["id"] = _identifiers(assets["id"], mapping)
        assets["address"] = assets["asset"].str.strip().map(_addresses(images))
        # Stripe 82 galaxies are listed once for each depth; the first with an image is used.
        addresses = assets.dropna().drop_duplicates("id").set_index("id")["address"]
        rows["address"] = rows["id"].map(addresses)
        return cls(rows.drop_duplicates("id"))

    def passing(self, cuts: dict[str, float]) -> pd.DataFrame:
        """bool: whether each galaxy passes each class's cut, in order of precedence."""
        passes = {name: self.rows[name] > cut for name, cut in cuts.items()}
        return pd.DataFrame(passes | {"non-galaxy": self.rows["is_artifact"]})[_PRECEDENCE]

    def labelled(self, cuts: dict[str, float]) -> pd.DataFrame:
        passes = self.passing(cuts)
        return self.rows.assign(label=passes.idxmax(axis=1))[passes.any(axis=1)]

    def datasets(self, task: str, cuts: dict[str, float], settings: Settings) -> list[Dataset]:
        """`task` is `gate`, `type`, or `both` for the two in turn."""
        tasks = ["gate", "type"] if task == "both" else [task]
        return [self._dataset(each, cuts, settings) for each in tasks]

    def _dataset(self, task: str, cuts: dict[str, float], settings: Settings) -> Dataset:
        passes, rows = self.passing(cuts), self.labelled(cuts)
        if task == "type":
            rows = rows[rows["label"] != "non-galaxy"]
        counts = ", ".join(f"{name} {passes[name].sum():,}" for name in PAPER_COUNTS)
        notes = [f"Rows that pass the cuts: {counts}."]
        if twice := int((passes.sum(axis=1) > 1).sum()):
            notes.append(
                f"{twice:,} pass two cuts, and take the first of: {', '.join(_PRECEDENCE)}."
            )
        notes += left_out_notes({"their image is missing": int(rows["address"].isna().sum())})
        rows = rows.dropna(subset="address")
        if task == "gate":
            is_galaxy = rows["label"] != "non-galaxy"
            galaxies = rows[is_galaxy]
            if not settings.oversample:
                shuffled = galaxies.sample(frac=1, random_state=settings.seed)
                galaxies = shuffled.groupby("label").head(GATE_GALAXIES_PER_TYPE).sort_index()
            rows = pd.concat([galaxies.assign(label="galaxy"), rows[~is_galaxy]])
        examples = list(map(Example, rows["address"], rows["label"], rows["id"], strict=True))
        description = "Galaxy Zoo 2, cut at " + ", ".join(f"{k} {v:g}" for k, v in cuts.items())
        return Dataset(examples, description, task, notes, [credits.SDSS, credits.GALAXY_ZOO_2])


def _identifiers(column: pd.Series, table: Path) -> pd.Series:
    identifiers = column.str.strip()
    if (rounded := identifiers[identifiers.str.contains(r"^\d+\D")]).size:
        raise TrainingError(
            f"{table} has a rounded identifier in row {rounded.index[0]} ({rounded.iloc[0]}), "
            "as a spreadsheet leaves it: use the file as it was downloaded."
        )
    return identifiers


def _addresses(images: Path) -> dict[str, str]:
    """Each image's address, by its asset number."""
    if images.is_dir():
        prefix, names = "", list(find_images([str(images.absolute())]))
    else:
        try:
            with zipfile.ZipFile(images) as archive:
                prefix, names = f"{images.absolute()}{IN_ZIP}", archive.namelist()
        except (OSError, zipfile.BadZipFile) as error:
            raise TrainingError(f"{images} is neither a folder nor a whole zip file.") from error
    return {
        os.path.basename(name).partition(".")[0]: prefix + name
        for name in names
        if has_image_suffix(name)
    }
