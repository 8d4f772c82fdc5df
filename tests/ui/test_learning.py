from pathlib import Path

from PIL import Image
from sklearn.datasets import load_sample_image

from galmorph_gui.review.query import MOST_UNUSUAL
from galmorph_gui.ui.dialogs.lesson import LessonDialog


def test_details_evidence_likeness_and_learning(launch, class_folders):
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
