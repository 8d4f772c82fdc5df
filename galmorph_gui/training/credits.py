"""Whose work the bundled models were trained on."""

SDSS = "Images: the Sloan Digital Sky Survey (sdss.org)."
GALAXY_ZOO_2 = "Labels: Galaxy Zoo’s volunteers (Willett et al. 2013; Hart et al. 2016)."
DECALS = (
    "Galaxy10 DECaLS: Leung & Bovy’s astroNN, with images from the DESI Legacy Imaging Surveys "
    "and labels from Galaxy Zoo’s volunteers (Walmsley et al. 2022)."
)
SDSS_PHOTOMETRY = "Photometry: the Sloan Digital Sky Survey (sdss.org)."
GALAXY_ZOO_1 = "Labels: Galaxy Zoo’s volunteers (Lintott et al. 2011)."
K_CORRECTIONS = (
    "K-corrections: Chilingarian, Melchior & Zolotukhin 2010; Chilingarian & Zolotukhin 2012."
)
PHOTOMETRY_PAPER = "Method: Vavilova et al. 2021."
STARS = "Star and galaxy classes: the SDSS spectroscopic pipeline."
DEEP_SKY = (
    "Deep-sky photographs: the observatories and photographers that Stellarium credits, "
    "with types from OpenNGC (Mattia Verga)."
)
PAPER = "Method: Ghaderi, Alipour & Safari 2025."

CLASS_NOTES = {
    "spiral": "A disc with spiral arms, not seen edge-on.",
    "elliptical": "Galaxy Zoo’s “smooth”, which includes lenticulars.",
    "edge-on": "A disc seen from the side.",
    "odd": "A merger, ring or lens, or a disturbed or irregular galaxy.",
    "non-galaxy": "Galaxy Zoo’s “star or artifact”. There may be a galaxy beside it.",
}
