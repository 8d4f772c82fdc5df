"""Why a shape statistic is missing or should not be trusted."""

SHAPE_FLAGS = {
    "no-light": "There is too little light above the sky to measure.",
    "no-petrosian": "The light does not fade within the image, so there is no radius to work from.",
    "faint": "The signal in each pixel is weak, so noise biases asymmetry, smoothness and Gini.",
    "unresolved": "The core is not resolved, so concentration, Gini and M20 are biased.",
    "truncated": "The aperture runs off the image, so some light is missed.",
    "masked": "Bad pixels or neighbours hide the centre, or much of the light.",
    "no-sky": "There is no clear sky nearby, so its level and noise are not known.",
    "off-centre": "The light has no clear centre of symmetry.",
    "disjoint": "Other bright patches lie nearby: Gini and M20 describe only this one.",
    "poor-fit": "The Sérsic fit did not settle on a plausible profile.",
    "binned": "The source is so large that its pixels were binned.",
    "planes-ignored": "The file’s error or quality plane makes no sense here, and was not used.",
    "no-scale": "The image has no pixel scale, so give the seeing in pixels.",
    "stretched": "A picture’s values are not comparable with those from linear data.",
    "no-psf": "Without the seeing or a PSF, the Sérsic index comes out low.",
}


def raised(conditions: dict[str, bool]) -> set[str]:
    return {flag for flag, is_raised in conditions.items() if is_raised}
