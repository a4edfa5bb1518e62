"""The command line: `python -m model translate | evaluate | train`."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from .core.messages import ASSETS, InputError
from .training.settings import Settings, option

_PAIRS = "a file with English and Chinese on each line, such as a TSV or CSV"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"python -m {__package__}", description="Glassformer's English-Chinese translator."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    translate = command("translate", "Translate text, a line out for each line in. Each line picks its own direction.")
    translate.add_argument("file", nargs="?", type=Path, help="a text file (default: standard input)")

    evaluate = command("evaluate", "Score greedy translations in both directions with sacreBLEU.")
    evaluate.add_argument("pairs", type=Path, help=_PAIRS)
    evaluate.add_argument("--switches", action="store_true", help="also score with each part switched off")
    evaluate.add_argument("--forms", action="store_true", help="also score the ways people type, such as no capitals")
    evaluate.add_argument("--copying", action="store_true", help="also count made-up names and numbers that survive")
    evaluate.add_argument(
        "--alignment", type=Path, metavar="PAIRS", help="also rank cross-attention heads, by word matches in this file"
    )
    evaluate.add_argument(
        "--sentences",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="also count translations that match their patterns, and the doubt shown; may be repeated",
    )
    for user in translate, evaluate:
        user.add_argument("--model", type=Path, default=ASSETS, metavar="FOLDER", help="default: the shipped model")

    train = command("train", "Train a tokenizer and a model. Give the same command again to resume.")
    train.add_argument("pairs", type=Path, help=_PAIRS)
    train.add_argument(
        "--more",
        nargs=2,
        action="append",
        default=[],
        metavar=("PAIRS", "WEIGHT"),
        help="a further file, and how often each of its pairs is drawn, where the first file's is 1; may be repeated",
    )
    train.add_argument(
        "--words",
        type=Path,
        action="append",
        default=[],
        metavar="PAIRS",
        help="a dictionary, whose rows are taught if the sentences bear them out; may be repeated",
    )
    train.add_argument("--dev", type=Path, metavar="PAIRS", help="held-out pairs, for BLEU and health as training goes")
    train.add_argument(
        "--out", type=Path, default=Path("runs/translator"), metavar="FOLDER", help="default: %(default)s"
    )
    train.add_argument(
        "--start-from", type=Path, metavar="FOLDER", help="go on from a trained model, with its tokenizer and weights"
    )
    train.add_argument(
        "--only",
        default="",
        metavar="PART",
        help="change only the matrices of this part, such as encoder.0.self_attention",
    )
    train.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="default: cpu")
    train.add_argument("--compile", action="store_true", help="take quicker steps; needs a C++ compiler")
    for setting in fields(Settings):
        meaning = f"{setting.metadata['meaning']} (default: %(default)s)"
        train.add_argument(
            option(setting.name), type=type(setting.default), default=setting.default, metavar="N", help=meaning
        )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    try:
        # Imported only now, so that --help does not wait for PyTorch.
        return int(import_module(f".commands.{options.command}", __package__).run(options))
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


if __name__ == "__main__":
    sys.exit(main())
