"""The flags that the default model's network raises."""

import numpy as np
import pytest
from astropy.io.fits import Header
from sklearn.datasets import load_sample_images

from galmorph_gui import load_model, read_image
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.training.default_model.stars import bleeding_star


@pytest.fixture(scope="module")
def classify():
    model = load_model()
    return lambda *image: model.classify(SkyImage(*image))


@pytest.fixture(scope="module")
def spirals(labelled):
    return [
        read_image(path).pixels for path, _ in labelled("gz2", split="val", label="spiral")[:20]
    ]


def test_photographs_and_noise_are_unfamiliar_and_never_confident(classify):
    noise = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    for prediction in map(classify, [*load_sample_images().images, noise]):
        assert "unfamiliar" in prediction.flags
        assert (prediction.confidence or 0) < 0.5 and not prediction.votes.shares()


def test_negative_fits_are_unfamiliar_and_their_galaxies_are_not(classify, spirals):
    assert all("unfamiliar" in classify(255.0 - pixels, Header()).flags for pixels in spirals)
    assert not any("unfamiliar" in classify(pixels).flags for pixels in spirals)


def test_a_trail_contaminates_a_galaxy(classify, spirals):
    trail = np.zeros_like(spirals[0])
    trail[130:138, :, 1] = 150
    before = ["contaminated" in classify(pixels).flags for pixels in spirals]
    after = ["contaminated" in classify(np.maximum(pixels, trail)).flags for pixels in spirals]
    assert np.mean(before) < 0.2 and np.mean(after) > 0.8


def test_galaxies_that_split_the_volunteers_are_uncertain(classify, labelled):
    def flagged(label):
        rows = labelled("gz2", split="val", unselected="1", label=label)[:40]
        return np.mean(["uncertain" in classify(read_image(path).pixels).flags for path, _ in rows])

    assert flagged("") > 0.5 and flagged("elliptical") < 0.35


def test_the_real_samples_get_their_labels(samples):
    pictures = sorted(samples.glob("hubble_*"))
    labels = [load_model().classify(read_image(path)).label for path in pictures]
    assert labels == ["spiral", "elliptical", "edge-on", "odd", "spiral", "non-galaxy"]


def test_a_bleeding_star_is_no_edge_on_galaxy(classify):
    stars = [bleeding_star(None, 0, np.random.default_rng(seed)) for seed in range(20)]
    labels = [classify(star, Header()).label for star in stars]
    assert labels.count("non-galaxy") > 10 and set(labels) <= {"non-galaxy", None}
