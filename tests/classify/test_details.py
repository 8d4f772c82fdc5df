"""What the default model gives besides its label."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from astropy.io import fits

from galmorph_gui import load_model, read_image, segment
from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.library import find_model
from galmorph_gui.classify.result import result_columns, result_row
from galmorph_gui.classify.votes import Votes
from galmorph_gui.images.files import find_images
from galmorph_gui.images.sky_image import SkyImage


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.mark.parametrize(
    ("column", "question", "answer"),
    [
        ("Class3.1", "bar", "yes"),
        ("Class8.6", "odd feature", "merger"),
        ("Class11.2", "arm count", "2"),
    ],
)
def test_the_clearest_cases_get_the_volunteers_answer(
    model, data, labelled, column, question, answer
):
    votes = pd.read_csv(data / "gz2" / "votes.csv", index_col="GalaxyID")[column]
    votes.index = [str(data / "gz2" / "images" / f"{number}.jpg") for number in votes.index]
    clearest = votes.reindex([path for path, _ in labelled("gz2", split="val")]).nlargest(10)
    answers = [model.classify(read_image(path)).votes.answer(question) for path in clearest.index]
    assert answers.count(answer) >= 7


def test_a_row_has_only_the_questions_that_apply(samples):
    manifest = find_model()
    ((path, result),) = classify_files([str(samples / "simulated_elliptical.fits")], manifest)
    names = [name for name, _ in result_columns(manifest)]
    row = dict(zip(names, result_row(path, result, manifest), strict=True))
    assert row["vote_appearance_smooth"] > 0.5
    assert row["vote_anything_odd_yes"] + row["vote_anything_odd_no"] == pytest.approx(1, abs=0.011)
    assert row["vote_bar_yes"] is None
    assert list(result.prediction.votes.shares()) == ["appearance", "anything odd", "roundness"]


def test_no_question_applies_to_a_star(model, labelled):
    stars = [model.classify(read_image(path)) for path, _ in labelled("stars", split="val")[:30]]
    assert {(each.label == "non-galaxy", bool(each.votes.shares())) for each in stars} == {
        (True, False),
        (False, True),
    }


def test_embeddings_are_kept_by_encoder_and_not_in_results(model, samples, tmp_path):
    manifest, paths = model.manifest, list(find_images([str(samples)]))
    keys = [read_image(path).object_key for path in paths]
    with Journal(tmp_path / "journal", manifest) as journal:
        assert not list(journal.embeddings(keys))
        results = [result for _, result in classify_files(paths, manifest, journal)]
    assert all(result.prediction.embedding is None for result in results)

    new_head = replace(manifest, stages=[replace(manifest.stages[0], sha256="0")])
    with Journal(tmp_path / "journal", new_head) as journal:
        stored = dict(zip(*next(journal.embeddings(keys)), strict=True))
    for image in map(read_image, paths):
        assert np.array_equal(stored[image.object_key], model.classify(image).embedding)
    new_encoder = replace(manifest, stages=[replace(manifest.stages[0], encoder="0")])
    with Journal(tmp_path / "journal", new_encoder) as journal:
        assert not list(journal.embeddings(keys))


def test_the_evidence_lies_on_the_galaxy_whichever_way_its_rows_run(model, labelled):
    pixels = read_image(labelled("gz2", split="val", label="spiral")[0][0]).pixels[60:, :380, 1]
    picture, as_fits = SkyImage(pixels), SkyImage(pixels[::-1].copy(), fits.Header())
    evidence, other = (model.evidence(image, segment(image)) for image in (picture, as_fits))
    cell = np.unravel_index(evidence.heat.argmax(), evidence.heat.shape)
    x, y = evidence.corner + (np.array(cell[::-1]) + 0.5) * evidence.side / len(evidence.heat)
    assert segment(picture).mask[round(y), round(x)]
    assert evidence.heat.mean() < 0.1
    assert other.heat[::-1] == pytest.approx(evidence.heat, abs=0.15)
    assert load_model("zernike-cnn").evidence(picture, segment(picture)) is None


def test_a_question_applies_only_after_the_answer_that_leads_to_it(model):
    questions, random = model.manifest.questions, np.random.default_rng(0)
    seen = set()
    for fractions in random.random((300, 37)) ** 3:
        votes = Votes.of(questions, fractions)
        seen |= (asked := set(votes.shares()))
        assert ("odd feature" in asked) == (votes.answer("anything odd") == "yes") or (
            not any(votes.of_everyone("odd feature").values())
        )
        assert "arm count" not in asked or votes.answer("spiral arms") == "yes"
        assert "bulge" not in asked or votes.answer("edge-on") == "no"
        assert "edge-on" not in asked or votes.answer("appearance") == "features or disc"
    assert seen == set(questions)
