"""The physics of section 4.1 of Ghaderi et al. (2025), on simulated galaxies."""

import math
from dataclasses import replace

import numpy as np
import pytest

from galmorph_gui.morphology.scene import (
    FIGURE_4,
    FIGURE_6,
    FIGURE_9,
    Scene,
    flux_of,
    magnitude,
    round_terms,
)
from galmorph_gui.morphology.simulator import Sersic
from galmorph_gui.morphology.spectra import (
    P,
    Q,
    error_by_order,
    likeness,
    moment_index,
    order_strengths,
    polynomials,
    power_share,
    with_twin,
)
from galmorph_gui.morphology.zernike import unit_disc, zernike_moments, zernike_reconstruct


def moments_of(scene):
    return zernike_moments(scene.draw())


def random_scene(seed):
    draw = np.random.default_rng(seed).uniform
    return Scene(
        index=draw(0.5, 4),
        radius=draw(12, 35),
        ellipticity=draw(0, 0.4),
        bulge=draw(0, 0.5),
        arms=int(draw(1, 6)),
        arm_amplitude=draw(0, 1),
        pitch=draw(12, 40),
        inclination=draw(0, 60),
        rotation=draw(0, 360),
    )


@pytest.mark.parametrize("scene", [*FIGURE_4.values(), Scene(1, 30, bulge=0.3, seeing=4)])
def test_a_round_galaxy_has_only_round_terms(scene):
    sizes = abs(moments_of(scene))
    assert sizes[Q != 0].max() < 0.002 * sizes.max()
    assert sizes[Q % 4 != 0].max() < 1e-5 * sizes.max()  # square pixels have four-fold symmetry
    assert sizes[Q == 0].min() > 0.1 * sizes.max()


@pytest.mark.parametrize(("index", "radius"), [(0.5, 25), (1, 12), (2, 6)])
def test_the_first_moment_gives_the_papers_total_flux_and_magnitude(index, radius):
    b = Sersic(index).steepness
    assert b == pytest.approx(2 * index - 1 / 3, abs=0.03)
    total = 2 * math.pi * radius**2 * index * math.exp(b) / b ** (2 * index) * math.gamma(2 * index)
    flux = flux_of(moments_of(scene := Scene(index, radius)))
    assert flux == pytest.approx(total, rel=0.002) and scene.flux() == pytest.approx(total)
    assert magnitude(flux) == pytest.approx(25 - 2.5 * math.log10(total), abs=0.002)


@pytest.mark.parametrize("seed", range(8))
def test_the_first_moment_gives_the_flux_inside_the_disc(seed):
    scene = random_scene(seed)
    assert flux_of(moments_of(scene)) == pytest.approx(scene.flux(100), rel=0.01)
    assert replace(scene, inclination=85).flux() == pytest.approx(scene.flux())


@pytest.mark.parametrize("seed", range(8))
def test_a_turn_changes_phases_and_not_magnitudes(seed):
    before = moments_of(scene := random_scene(seed))
    for angle, tolerance in ((90, 1e-4), (37, 0.01)):  # only a right angle keeps the pixel grid
        after = moments_of(replace(scene, rotation=scene.rotation + angle))
        assert likeness(before, after).change < tolerance
        expected = before * np.exp(-1j * Q * np.radians(angle))
        assert np.linalg.norm(after - expected) < tolerance * np.linalg.norm(before)


def test_inclination_leaves_the_spectrum_only_correlated():
    face_on, turned, inclined = map(moments_of, FIGURE_9.values())
    assert likeness(face_on, turned).correlation > 0.9999
    assert 0.7 < likeness(face_on, inclined).correlation < 0.95
    assert likeness(face_on, inclined).change > 0.3


@pytest.mark.parametrize("scene", FIGURE_4.values())
def test_round_terms_draw_together_as_a_galaxy_flattens(scene):
    terms = round_terms(scene, np.array([0, 0.3, 0.6, 0.95]), 10)
    assert terms.shape == (4, 6) and (np.diff(terms, axis=0) < 0).all()
    assert np.ptp(terms[-1]) < 0.15 * np.ptp(terms[0])


def test_arms_add_to_their_own_repetition_in_proportion():
    none, weak, strong = (abs(moments_of(scene))[P <= 4] for scene in FIGURE_6.values())
    q = abs(Q[P <= 4])
    assert none[q > 0].max() < 1e-3 and strong[q % 2 == 1].max() < 1e-5
    np.testing.assert_allclose(strong[q == 2], 4 * weak[q == 2], rtol=0.01)
    np.testing.assert_allclose(strong[q == 0], none[q == 0], rtol=0.001)
    three = moments_of(Scene(arms=3, arm_amplitude=0.8))
    assert power_share(three, abs(Q) == 3) > 0.999 * power_share(three, Q != 0)


def test_the_polynomials_are_the_textbook_ones():
    x = (2 * np.arange(32) - 31) / 32
    y = x[:, None]
    wanted = {(1, 1): x + 0 * y, (2, -2): 2 * x * y, (2, 0): 2 * (x**2 + y**2) - 1}
    drawn = polynomials(np.array([moment_index(*each) for each in wanted]), 32)
    np.testing.assert_allclose(drawn, np.array([*wanted.values()]) * unit_disc(32), atol=1e-5)


def test_what_the_terms_add_sums_to_the_reconstruction_and_its_power():
    moments = moments_of(random_scene(1)) * (P <= 6)
    pairs = [with_twin(index) for index in np.flatnonzero((P <= 6) & (Q >= 0))]
    parts, whole = zernike_reconstruct(moments * pairs), zernike_reconstruct(moments)
    np.testing.assert_allclose(parts.sum(axis=0), whole, atol=1e-4)
    shares = (parts**2).sum(axis=(1, 2)) / (whole**2).sum()
    np.testing.assert_allclose([power_share(moments, each) for each in pairs], shares, atol=0.005)


def test_error_falls_with_order_and_strengths_sum_each_order():
    grey = replace(random_scene(2), seeing=5).draw()
    errors = error_by_order(grey, moments := zernike_moments(grey))
    assert len(errors) == 46 and (np.diff(errors) < 1e-3).all() and errors[-1] < errors[0] / 4
    assert order_strengths(abs(moments))[3] == pytest.approx(abs(moments[P == 3]).sum() ** 0.5)
