import numpy as np
import pytest

from galmorph_gui.progress import Monitor
from galmorph_gui.training.densities import Densities, measure_strengths


def normals(seed, **classes):
    random = np.random.default_rng(seed)
    return {name: random.normal(mean, 1, count) for name, (mean, count) in classes.items()}


@pytest.mark.parametrize("seed", range(3))
def test_boundaries_lie_midway_between_like_classes(seed):
    densities = Densities.of(normals(seed, a=(10, 3000), b=(12, 3000), c=(14, 3000)))
    boundaries = densities.boundaries()
    assert [each[1:] for each in boundaries] == [
        ("a", "b", True),
        ("a", "c", False),
        ("b", "c", True),
    ]
    np.testing.assert_allclose([each.value for each in boundaries], [11, 12, 13], atol=0.2)
    np.testing.assert_allclose(np.trapezoid(densities.curves, densities.grid), 1, atol=0.01)
    assert densities.recall == pytest.approx((0.841 + 0.683 + 0.841) / 3, abs=0.02)


def test_probabilities_follow_bayes_rule():
    values = normals(0, a=(10, 8000), b=(12, 2000))
    assert Densities.of(values).probabilities(11)["a"] == pytest.approx(0.5, abs=0.04)
    weighted = Densities.of(values, by_counts=True)
    assert weighted.probabilities(11) == pytest.approx({"a": 0.8, "b": 0.2}, abs=0.04)
    assert weighted.boundaries()[0].value == pytest.approx(11 + np.log(4) / 2, abs=0.15)
    assert weighted.probabilities(100) == {}


def test_real_odd_galaxies_are_stronger_in_the_third_order(labelled, tmp_path):
    (broken := tmp_path / "broken.jpg").write_text("no image")
    names = "elliptical", "odd"
    paths = [path for n in names for path, _ in labelled("gz2", split="train", paper_class=n)[:25]]
    *strengths, nothing = measure_strengths([*paths, str(broken)], Monitor())
    assert nothing is None
    densities = Densities.of(
        dict(zip(names, np.array(strengths)[:, 3].reshape(2, -1), strict=True))
    )
    assert densities.boundaries()[0][1:3] == names and densities.recall > 0.7
