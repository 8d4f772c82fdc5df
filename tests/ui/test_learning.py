from pathlib import Path

from PIL import Image
from sklearn.datasets import load_sample_image

from galmorph_gui.classify.votes import Votes
from galmorph_gui.review.query import MOST_UNUSUAL
from galmorph_gui.ui.dialogs.lesson import LessonDialog
from galmorph_gui.ui.inspect.votes_pane import in_words


def test_details_evidence_likeness_and_learning(launch, class_folders, qtbot):
    Image.fromarray(load_sample_image("china.jpg")).save(class_folders / "spiral" / "zz.png")
    user = launch(class_folders)
    inspect, items = user.window.inspect, user.collection.items
    assert "Roundness" in inspect.votes.facts.facts and "Arm count" not in inspect.votes.facts.facts
    user.press("Ctrl+D")
    assert inspect.viewer.canvas.heat.image.max() > 0.5
    user.press("B")
    assert inspect.viewer.canvas.heat.image is None and not inspect.votes.isVisible()
    user.press("B", "Ctrl+D")

    user.collection.go_to(20)
    user.press("Ctrl+J")
    shown = user.collection.shown
    assert shown[0] is items[20] and {Path(i.path).parent.name for i in shown[:8]} == {"spiral"}
    filters = user.window.gallery.filters
    user.choose(filters.boxes["order"], MOST_UNUSUAL)
    user.collection.set_keys({})  # any change counts the items again, which must add none
    qtbot.wait(200)
    user.wait()
    assert user.shown[0] == "zz.png" and len(user.shown) == 33
    user.choose(filters.boxes["vote"], "Spiral arms: yes")
    assert len(user.shown) > 12 and {item.model_label for item in user.collection.shown} == {
        "spiral"
    }
    user.press("Ctrl+0")

    user.press("Ctrl+Shift+A")
    assert "no usable labelled image" in user.window.banner.message.text()
    user.session.store.set_classes([("smooth", "1"), ("armed", "2")])
    user.wait()
    for start, key in ((0, "1"), (16, "2")):
        user.collection.go_to(start, set(range(start, start + 5)))
        user.press(key)
    user.press("Ctrl+Shift+A")
    dialog = user.window.findChild(LessonDialog)
    assert dialog.after.text() in ("90%", "100%") and user.session.manifest.name == "galmorph"
    user.click(dialog.use)
    assert user.window.model_box.currentText() == "my-quick"
    assert [item.model_label for item in items[:32]] == ["smooth"] * 16 + ["armed"] * 16


def test_details_fill_their_card_and_mention_a_ring_that_a_minority_would_see():
    questions = {"anything odd": ["yes", "no"], "odd feature": ["ring", "merger"]}
    assert in_words(Votes.of(questions, [0.32, 0.68, 0.24, 0.08])) == {
        "Anything odd": "no  68%\nyes  32%",
        "A minority would see": "ring  24%",
    }
    assert list(in_words(Votes.of(questions, [0.1, 0.9, 0.1, 0]))) == ["Anything odd"]
    assert in_words(Votes.of(questions, [0.8, 0.2, 0.8, 0]))["Odd feature"].startswith("ring  99%")
