"""Make DATA/deep_sky, the default model's photographs of galaxies, nebulae and star clusters.

    pip install "pyongc[data]"
    python tools/make_deep_sky.py /usr/share/stellarium/nebulae/default DATA

The pictures are Stellarium's, and the types are OpenNGC's.
"""

import re
import shutil
import sys
import zlib
from pathlib import Path

import pandas as pd
import pyongc.data

KINDS = {
    "galaxy": ["G", "GPair"],
    "cluster": ["GCl", "OCl"],
    "nebula": ["PN", "Neb", "HII", "Cl+N", "RfN", "SNR"],
}
NEBULA_CATALOGUES = ("abell", "barnard", "lbn", "ldn", "rcw", "sh2-", "vdb")  # OpenNGC lacks these
MISNAMED = {"n3180"}  # an H II region's name, on a picture of its whole galaxy
SPLITS = 5 * ["train"] + 2 * ["val"] + 3 * ["test"]


def catalogue_by_stellarium_name() -> dict[str, pd.Series]:
    entries = {}
    for _, entry in pyongc.data.all().astype(object).fillna("").iterrows():
        if match := re.fullmatch(r"(NGC|IC)0*(\d+)", entry["name"]):
            entries[{"NGC": "n", "IC": "ic"}[match[1]] + match[2]] = entry
        if entry["messier"]:
            entries[f"m{int(entry['messier'])}"] = entry
    return entries


def label_of(entry: pd.Series) -> str | None:
    kind = next((kind for kind, types in KINDS.items() if entry["type"] in types), None)
    if kind != "galaxy" or entry["hubble"] in ("", "S0-a", "S?"):
        return kind
    return "early" if entry["hubble"] in ("E", "E-S0", "S0") else "late"


def pgc_numbers(text: str) -> set[int]:
    return set(map(int, re.findall(r"PGC ?(\d+)", text)))


if __name__ == "__main__":
    pictures, data = map(Path, sys.argv[1:])
    (images := data / "deep_sky" / "images").mkdir(parents=True, exist_ok=True)
    never_fitted = pgc_numbers(
        "".join((data / name / "labels.csv").read_text() for name in ("efigi", "fits_galaxies"))
    )
    catalogue, rows = catalogue_by_stellarium_name(), []
    for picture in sorted(pictures.glob("*.png")):
        # Without the photographer or the tile, so that an object's pictures share a split.
        name = re.match(r"(sh2-|\D+)\d*", picture.stem)[0]
        label = "nebula" if name.startswith(NEBULA_CATALOGUES) else None
        if name in catalogue and not pgc_numbers(catalogue[name]["identifiers"]) & never_fitted:
            label = label_of(catalogue[name])
        if label and name not in MISNAMED:
            shutil.copy(picture, images)
            split = SPLITS[zlib.crc32(name.encode()) % len(SPLITS)]
            rows.append({"file": f"images/{picture.name}", "label": label, "split": split})
    pd.DataFrame(rows).to_csv(images.with_name("labels.csv"), index=False)
