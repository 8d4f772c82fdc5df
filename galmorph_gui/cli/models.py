"""List the models, add one to the library, or chain a gate and a type model."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    importing = actions.add_parser("import", help="copy a model's folder or zip into the library")
    importing.add_argument("source", type=Path, metavar="DIR_OR_ZIP")
    chain = actions.add_parser("chain", help="join a gate and a type model into one")
    chain.add_argument("gate", metavar="GATE")
    chain.add_argument("types", metavar="TYPES")
    chain.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.library import DEFAULTS, find_model, list_models
    from galmorph_gui.classify.storage import chain_models, import_model

    if options.action == "import":
        manifests = [import_model(options.source)]
    elif options.action == "chain":
        manifests = [
            chain_models(find_model(options.gate), find_model(options.types), options.output)
        ]
    else:
        manifests = list_models()
    for manifest in manifests:
        print(manifest.name + (" (default)" if manifest.name in DEFAULTS else ""))
        facts = {
            "about": manifest.description,
            "reads": manifest.reads,
            "classes": ", ".join(manifest.classes),
            "accuracy": manifest.metrics.get("summary"),
            "id": manifest.identity,
            "folder": manifest.folder,
        }
        print(*(f"  {name:<10}{fact}\n" for name, fact in facts.items() if fact), sep="")
    if options.action is None:
        from galmorph_gui.classify.model import load_model

        print(f"Networks run on: {load_model().device}")
    return 0
