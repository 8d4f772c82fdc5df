"""Learning from labels: its accuracy and time, the review queue's worth, and finding the like."""

import time

import numpy as np
import pandas as pd
from common import DATA, median_seconds

from galmorph_gui import load_model, read_image
from galmorph_gui.classify.result import Result
from galmorph_gui.review.item import Item
from galmorph_gui.review.likeness import Likeness
from galmorph_gui.review.query import REVIEW_QUEUE, Query
from galmorph_gui.training.datasets import Dataset, Example
from galmorph_gui.training.quick.graphs import DefaultGraph
from galmorph_gui.training.quick.lesson import Lesson

GRAPH, MODEL = DefaultGraph(), load_model()
CLASSES = GRAPH.manifest.classes


def classified(name, split=None):
    """The items, true labels and embeddings of a data set's labelled images."""
    table = pd.read_csv(DATA / name / "labels.csv").dropna(subset="label")
    table = table[table["split"] == split] if split else table
    paths, items, labels = [str(DATA / name / file) for file in table["file"]], [], []
    results = (Result(MODEL.classify(read_image(path))) for path in paths)
    for path, result, label in zip(paths, results, table["label"], strict=True):
        if result.prediction.label:
            items.append(item := Item(path))
            item.set_result(result)
            labels.append(label)
    return items, np.array(labels), np.array([item.result.prediction.embedding for item in items])


def answers(taught, labels, embeddings, known=()):
    examples = [Example("", str(label)) for label in labels[taught]]
    lesson = Lesson(Dataset(examples, "", known_classes=list(known)), embeddings[taught], GRAPH)
    return np.array(lesson.classes)[lesson.probabilities(embeddings).argmax(axis=1)]


def own_classes():
    _, labels, embeddings = classified("efigi")
    scores, random = [], np.random.default_rng(0)
    for _ in range(20):
        taught = np.concatenate(
            [random.permutation(np.flatnonzero(labels == n))[:20] for n in sorted(set(labels))]
        )
        scores.append(np.delete(answers(taught, labels, embeddings) == labels, taught).mean())
    print(f"EFIGI, 20 labels a class: {np.mean(scores):.1%} of the rest; worst {min(scores):.1%}")


def review(items, labels, embeddings):
    random, is_right = np.random.default_rng(0), labels == [item.model_label for item in items]
    place = {item: at for at, item in enumerate(items)}
    queue = [place[item] for item in Query(order=REVIEW_QUEUE).select(items)]
    print(f"{len(items)} images, {is_right.mean():.1%} right")
    for goal in (0.96, 0.98, 0.99):

        def needed(order, goal=goal):
            return 1 + np.argmax(is_right.sum() + np.cumsum(~is_right[order]) >= goal * len(items))

        by_chance = np.mean([needed(random.permutation(len(items))) for _ in range(200)])
        print(
            f"To {goal:.0%}: {needed(queue)} labels in the queue's order, {by_chance:.0f} at random"
        )
    first_view = np.array(CLASSES)[GRAPH.probabilities(embeddings).argmax(axis=1)] == labels
    for count in (3, 10, 30):
        changes = []
        for _ in range(20):
            taught = random.permutation(np.flatnonzero(~first_view))[:count]
            after = answers(taught, labels, embeddings, CLASSES) == labels
            changes.append(np.delete(after * 100 - first_view * 100, taught).mean())
        print(f"{count} corrections alone change the rest by {np.mean(changes):+.2f} points")
    for count in (100, 1000):
        seconds = median_seconds(
            lambda n=count: answers(np.arange(n), labels, embeddings, CLASSES), 3
        )
        print(f"Fitting and cross-validating on {count} labels: {seconds:.2f} s")


def likeness(embeddings):
    random = np.random.default_rng(0)
    items = [Item(str(number), str(number)) for number in range(100_000)]
    parts = (
        (
            [item.object_key for item in items[at : at + 1000]],
            embeddings[:1000] + random.normal(0, 0.1, embeddings.shape[1]),
        )
        for at in range(0, len(items), 1000)
    )
    started = time.perf_counter()
    index = Likeness(items, parts)
    print(f"Indexing 100,000 images: {time.perf_counter() - started:.1f} s")
    for title, ranked in (
        ("similar", lambda: index.most_like(items[5])),
        ("unusual", lambda: index.most_unusual_first),
    ):
        seconds = median_seconds(lambda ranked=ranked: Query(ranked=ranked()).select(items), 5)
        print(f"Most {title} first: {seconds * 1e3:.0f} ms")


if __name__ == "__main__":
    own_classes()
    review(*(seen := classified("gz2", "val")))
    likeness(seen[2])
