from galmorph_gui.ui.dialogs.models import ModelsDialog
from galmorph_gui.ui.wizard import data_page


def model_names(user):
    return [user.window.model_box.itemText(row) for row in range(user.window.model_box.count())]


def test_from_class_folders_to_a_model_in_use(
    launch, class_folders, tmp_path, answer_with, monkeypatch
):
    user = launch(class_folders / "spiral")
    user.press("Ctrl+Shift+T")
    wizard = user.window.wizard
    assert not wizard.next.isEnabled()
    wizard.data.folder.set(class_folders)
    user.wait()
    assert wizard.data.counts == {"elliptical": "16 images", "spiral": "16 images"}
    user.click(wizard.next)
    wizard.method.methods["zernike-cnn"].setChecked(True)
    wizard.method.repeats.setValue(2)
    wizard.method.epochs.setValue(3)
    user.click(wizard.next)
    assert (
        wizard.device.total.text().startswith("About ") and len(wizard.device.estimates.facts) == 2
    )
    user.click(wizard.next)
    assert wizard.page is wizard.results and wizard.results.table.columnCount() == 2
    assert len(wizard.run.curves["validation_accuracy"].getData()[0]) == 3
    assert model_names(user)[-2:] == ["my-zernike-cnn", "my-zernike-svm"]
    wizard.results.table.setCurrentCell(0, 0)
    user.click(wizard.next)
    wizard.use.name.setText("arms")
    user.click(wizard.next)
    assert user.window.model_box.currentText() == "arms" and not wizard.isVisible()
    assert user.collection.items[-1].result.prediction.probabilities.keys() == {
        "spiral",
        "elliptical",
    }

    user.press("Ctrl+Shift+M")
    dialog = user.window.findChild(ModelsDialog)
    assert not dialog.delete.isEnabled()
    dialog.list.setCurrentRow(model_names(user).index("arms"))
    answer_with(tmp_path / "arms.zip")
    user.click(dialog.export)
    monkeypatch.setattr("galmorph_gui.ui.dialogs.confirm", lambda *_: True)
    user.click(dialog.delete)
    assert "arms" not in model_names(user) and user.window.model_box.currentText() == "galmorph"
    user.click(dialog.import_)
    assert "arms" in model_names(user)


def test_live_counts_follow_the_cuts(launch, data):
    user = launch()
    user.press("Ctrl+Shift+T")
    page = user.window.wizard.data
    user.choose(page.source, data_page.GZ2)
    names = "gz2_hart16_excerpt.csv", "gz2_filename_mapping_excerpt.csv", "images"
    for field, name in zip(page.gz2.files.values(), names, strict=True):
        field.set(data / "hart16" / name)
    user.wait()
    assert "12 pass (paper: 6,139)" in page.counts["spiral"]
    page.gz2.cut_boxes["spiral"].setValue(0.7)
    user.wait()
    assert "65 pass" in page.counts["spiral"]


def test_the_projects_labels_are_data_and_a_run_can_be_cancelled(launch, samples, qtbot):
    user = launch(samples)
    user.press("1", "1", "1", "1", "2")
    user.press("Ctrl+Shift+T")
    wizard = user.window.wizard
    user.choose(wizard.data.source, data_page.PROJECT)
    assert "“elliptical” has 1" in wizard.data.problem.text() and not wizard.next.isEnabled()
    user.press("2", "2", "2", "U")
    user.press("Ctrl+Shift+T")
    assert wizard.data.counts == {"spiral": "4 images", "elliptical": "4 images"}
    user.click(wizard.next)
    wizard.method.repeats.setValue(1000)
    user.click(wizard.next)
    wizard.next.click()
    qtbot.waitUntil(lambda: "Split" in user.session.training.progress[0], timeout=60_000)
    user.click(wizard.activity.cancel)
    assert wizard.problem.text().startswith("Stopped") and "my-zernike-svm" not in model_names(user)
