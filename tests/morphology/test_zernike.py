import math

import mpmath
import numpy as np
import pytest
from scipy import ndimage

from galmorph_gui import zernike_moments, zernike_reconstruct
from galmorph_gui.morphology.simulator import Sersic, simulate
from galmorph_gui.morphology.zernike import unit_disc, zernike_indices

P, Q = zernike_indices(45)
SPIRAL = simulate(Sersic(radius=22, arm_amplitude=0.6, ellipticity=0.3), noise=0)


def exact_moments(image):
    """The paper's equations 2 and 4, with the factorial sum in 50-digit arithmetic."""
    size = len(image)
    rows, columns = np.nonzero(image * unit_disc(size))
    x, y = 2 * columns + 1 - size, 2 * rows + 1 - size
    squares, which = np.unique(x**2 + y**2, return_inverse=True)
    moments, f = {}, math.factorial
    with mpmath.workdps(50):
        powers = [[(mpmath.sqrt(int(s)) / size) ** n for n in range(46)] for s in squares]
        for p, q in zip(P[Q >= 0].tolist(), Q[Q >= 0].tolist(), strict=True):
            terms = [
                (-1) ** k * f(p - k) // (f(k) * f((p + q) // 2 - k) * f((p - q) // 2 - k))
                for k in range((p - q) // 2 + 1)
            ]
            radial = np.array([float(mpmath.fdot(terms, each[p::-2])) for each in powers])[which]
            total = np.sum(image[rows, columns] * radial * np.exp(-1j * q * np.arctan2(y, x)))
            moments[p, q] = (p + 1) / np.pi * (2 / size) ** 2 * total
            moments[p, -q] = moments[p, q].conjugate()
    return np.array([moments[pair] for pair in zip(P, Q, strict=True)])


@pytest.mark.parametrize(("size", "lit"), [(200, 0.005), (33, 1)])
def test_against_a_high_precision_sum(size, lit):
    random = np.random.default_rng(size)
    image = random.random((size, size)) * (random.random((size, size)) < lit)
    exact = exact_moments(image)
    assert (np.abs(zernike_moments(image) - exact) / np.abs(exact)).max() < 1e-9
    single = zernike_moments(image.astype(np.float32))
    assert single.dtype == np.complex64
    assert np.linalg.norm((single - exact)[P == 45]) / np.linalg.norm(exact[P == 45]) < 1e-5


def test_order_of_the_moments():
    assert len(P) == 1081
    assert list(zip(P[:6], Q[:6], strict=True)) == [
        (0, 0),
        (1, -1),
        (1, 1),
        (2, -2),
        (2, 0),
        (2, 2),
    ]


def test_the_polynomials_are_orthogonal():
    p, q = zernike_indices(12)
    identity = np.eye(len(p), dtype=complex)
    polynomials = zernike_reconstruct(identity, 400) + 1j * zernike_reconstruct(-1j * identity, 400)
    products = zernike_moments(polynomials.real, 12) + 1j * zernike_moments(polynomials.imag, 12)
    assert np.abs(products - identity).max() < 0.01
    assert polynomials[(p == 1) & (q == 1)][0, 200, -1] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("change", [np.rot90, np.fliplr, np.flipud, np.transpose])
def test_magnitudes_ignore_quarter_turns_and_mirrors(change):
    assert np.abs(zernike_moments(change(SPIRAL))) == pytest.approx(
        np.abs(zernike_moments(SPIRAL)), abs=1e-10
    )


@pytest.mark.parametrize("degrees", [17, 123])
def test_any_rotation_changes_only_the_phase(degrees):
    turned = zernike_moments(ndimage.rotate(SPIRAL, -degrees, reshape=False))
    expected = zernike_moments(SPIRAL) * np.exp(-1j * Q * np.radians(degrees))
    assert np.linalg.norm(turned - expected) / np.linalg.norm(expected) < 0.005


def test_flux_relation():
    assert zernike_moments(np.ones((200, 200)))[0] == pytest.approx(1, abs=1e-3)
    assert np.pi * zernike_moments(SPIRAL)[0] * 100**2 == pytest.approx(
        SPIRAL[unit_disc(200)].sum()
    )


def test_reconstruction_improves_with_order():
    blurred = ndimage.gaussian_filter(SPIRAL, 4)  # order 45 resolves about seven pixels
    moments, inside = zernike_moments(blurred), blurred * unit_disc(200)
    rebuilt = [zernike_reconstruct(moments, order=order) for order in (5, 15, 30, 45)]
    errors = [np.linalg.norm(each - inside) / np.linalg.norm(inside) for each in rebuilt]
    assert errors == sorted(errors, reverse=True) and errors[-1] < 0.07
    assert rebuilt[0] == pytest.approx(zernike_reconstruct(zernike_moments(blurred, 5)))


def test_batches_of_any_shape_and_type():
    images = np.random.default_rng(0).integers(0, 256, (2, 70, 16, 16), np.uint8)
    moments = zernike_moments(images, order=7)
    assert moments.shape == (2, 70, 36)
    assert moments[1, 69] == pytest.approx(zernike_moments(images[1, 69].tolist(), order=7))
    assert zernike_reconstruct(moments, 16).shape == images.shape
    assert zernike_moments(images[:0]).shape == (0, 70, 1081)


@pytest.mark.parametrize(
    ("images", "order", "cause"),
    [
        (np.ones((4, 5)), 3, "square"),
        (np.ones((4, 4)), -1, "order"),
        (np.full((4, 4), np.nan), 3, "finite"),
    ],
)
def test_bad_arguments_are_named(images, order, cause):
    with pytest.raises(ValueError, match=cause):
        zernike_moments(images, order)
