"""List the models that --model accepts by name."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.library import DEFAULT_MODEL, list_models

    for manifest in list_models():
        print(manifest.name + (" (default)" if manifest.name == DEFAULT_MODEL else ""))
        facts = {
            "about": manifest.description,
            "classes": ", ".join(manifest.classes),
            "accuracy": manifest.metrics.get("summary"),
            "id": manifest.identity,
            "folder": manifest.folder,
        }
        print(*(f"  {name:<10}{fact}\n" for name, fact in facts.items() if fact), sep="")
    return 0
