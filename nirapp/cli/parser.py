"""The commands and their options. Imports nothing heavy, so that `--help` is instant."""

import argparse
import textwrap
from collections.abc import Callable
from pathlib import Path

import nirapp
from chemometrics.steps import DEFAULT_RECIPE, NAMED_RECIPES, STEPS

QUANTITIES = ("reflectance", "percent-reflectance", "absorbance", "counts")
Parser = argparse.ArgumentParser


def _whole(low: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) < 2**32):
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of {low} or more")
        return int(text)

    return parse


def _recipe_help() -> str:
    lines = ["recipe steps, joined by +:"]
    for name, kind in STEPS.items():
        options = f" ({', '.join(kind.options)})" if kind.options else ""
        lines += textwrap.wrap(
            f"  {name:11}{kind.summary}{options}", 79, subsequent_indent=" " * 13
        )
    return "\n".join([*lines, *(f"  {name} is {recipe}" for name, recipe in NAMED_RECIPES.items())])


def _reading(parser: Parser, *, where: bool = True) -> None:
    group = parser.add_argument_group("reading data")
    if where:
        group.add_argument(
            "--where", action="append", default=[], metavar="COLUMN=VALUE", help="keep these rows"
        )
    group.add_argument("--given", choices=QUANTITIES, help="what spectra are that do not say")
    group.add_argument("--samples-in", choices=("rows", "columns"), help="if a table is unclear")
    group.add_argument("--axis-unit", choices=("nm", "cm-1"), help="if a table is unclear")
    group.add_argument("--decimal", choices=("point", "comma"), help="if a table is unclear")
    group.add_argument(
        "--moisture-as", choices=("percent", "fraction"), help="in a reference sheet"
    )
    group.add_argument("--numbered-files", choices=("points", "samples"), help="A_1, A_2 …")
    group.add_argument("--sheet", metavar="NAME", help="if a workbook has several")


def _json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print one flat JSON object")


def _devices(parser: Parser) -> None:
    parser.add_argument(
        "--backend",
        choices=("cseabreeze", "pyseabreeze"),
        default="cseabreeze",
        help="the seabreeze driver (default: %(default)s)",
    )


def _acquisition(parser: Parser) -> None:
    add = parser.add_argument
    add("--device", metavar="mock|SERIAL", help="default: the only real instrument")
    add("--integration-ms", type=float, metavar="MS", help="default: 18")
    add("--scans", type=int, metavar="N", help="scans averaged (default: 32)")
    add("--boxcar", type=int, metavar="N", help="pixels averaged on each side (default: 3)")
    _devices(parser)


def _measure(parser: Parser) -> None:
    add = parser.add_argument
    add("session", type=Path, metavar="SESSION.h5")
    add("--calibration", type=Path, metavar="CAL.h5", help="predict each fruit; its settings rule")
    add("--given", choices=QUANTITIES[:3], help="what the calibration's spectra were, if unstated")
    add("--fruit", type=_whole(1), default=1, metavar="N", help="how many (default: 1)")
    add("--sample", default="", metavar="ID", help="the first fruit's id; later ones count up")
    add("--lot", default="")
    add("--operator", default="")
    add("--notes", default="")
    add("--variety", default="")
    add("--temperature", type=float, default=float("nan"), help="of the fruit, in °C")
    add("--auto-exposure", action="store_true", help="find the time on the white tile first")
    add("--points", type=int, default=3, metavar="N", help="points a fruit (default: 3)")
    add("--seed", type=_whole(0), metavar="N", help="for the mock")
    _acquisition(parser)


def _traits(parser: Parser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "--grade",
        action="append",
        default=[],
        metavar="NAME=A:B:C:D",
        help="suitable from A to D, and best from B to C",
    )
    _reading(parser)


def _simulate(parser: Parser) -> None:
    kinds = ("jujube", "cane", "leaves", "weather")
    parser.add_argument("--kind", choices=kinds, default="jujube", help="the others write a CSV")
    parser.add_argument("session", type=Path, metavar="SESSION.h5")
    parser.add_argument("--fruit", type=_whole(1), default=220, metavar="N", help="default: 220")
    parser.add_argument("--seed", type=_whole(0), default=0, metavar="N", help="default: 0")


def _import(parser: Parser) -> None:
    add = parser.add_argument
    add("session", type=Path, metavar="SESSION.h5")
    add("files", type=Path, nargs="*", metavar="FILE", help="spectra: files or folders")
    add("--references", type=Path, metavar="SHEET", help="reference values, joined on sample id")
    add("--method", default="", help="how the sheet's values were determined")
    add("--basis", default="", help="such as: whole fruit, wet basis")
    add("--lot", default="", help="of the imported spectra")
    _reading(parser)


def _merge(parser: Parser) -> None:
    parser.add_argument("sessions", type=Path, nargs="+", metavar="SESSION.h5")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="NEW.h5")


def _suggest(parser: Parser) -> None:
    parser.add_argument("session", type=Path, metavar="SESSION.h5")
    parser.add_argument("--calibration", type=Path, metavar="CAL.h5", help="what is known already")
    parser.add_argument("--count", type=_whole(1), default=20, metavar="N", help="default: 20")


def _export(parser: Parser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".csv, .xlsx or .jdx")
    parser.add_argument("--quantity", choices=QUANTITIES, help="convert the spectra to this")
    _reading(parser)


def _request(parser: Parser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA")
    add(
        "--target",
        required=True,
        metavar="NAME",
        help="the column of reference values; calibrate takes several, as a,b",
    )
    add(
        "--test",
        default="",
        metavar="spxy|kennard-stone|random|none|COLUMN=VALUE",
        help="the test samples (default: whole lots or days if there are five, else spxy)",
    )
    add("--seed", type=_whole(0), default=0, metavar="N", help="default: 0")
    add("--exclude", action="append", default=[], metavar="ID=REASON", help="leave a sample out")
    add("--predictors", default="", metavar="A,B,C*", help="columns to use in place of spectra")
    add("--references", default="", metavar="SHEET", help="reference values, joined on sample id")
    add("--unit", default="", help="of the reference values")
    add("--method", default="", help="how the reference values were determined")
    _reading(parser)


def _calibrate(parser: Parser) -> None:
    _request(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="CAL.h5")
    add("--recipe", default=DEFAULT_RECIPE, metavar="R", help="default: %(default)s")
    add("--report", type=Path, metavar="FILE.pdf")
    add("--name", default="", help="shown at the bench (default: the file's name)")
    add("--notes", default="")
    _json(parser)
    parser.epilog = _recipe_help()


def _study(parser: Parser) -> None:
    _request(parser)
    add = parser.add_argument
    add("-o", "--report", type=Path, metavar="FILE.pdf", help="default: NAME-study.pdf, here")
    add("--generations", type=_whole(0), default=100, metavar="N", help="default: %(default)s")


def _predict(parser: Parser) -> None:
    parser.add_argument(
        "--watch", action="store_true", help="keep predicting a folder's photographs"
    )
    parser.add_argument("calibration", type=Path, metavar="CAL.h5")
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".csv, .xlsx or .jdx")
    _reading(parser)


def _lot(parser: Parser) -> None:
    add = parser.add_argument
    add("calibration", type=Path, metavar="CAL.h5")
    add("session", type=Path, metavar="SESSION.h5")
    add("--lot", required=True)
    add("--min", type=float, help="the lowest mean that passes")
    add("--max", type=float, help="the highest mean that passes")
    add("--certificate", type=Path, metavar="FILE.pdf")
    add("--dispute", type=Path, metavar="FILE.zip", help="all that is needed to reproduce it")
    add("--operator", default="")
    add("--given", choices=QUANTITIES[:3], help="what the calibration's spectra were, if unstated")
    _json(parser)


def _oven(parser: Parser) -> None:
    add = parser.add_argument
    add("sessions", type=Path, nargs="+", metavar="SESSION.h5")
    add("--dish", default="", help="the dish to record a weight for")
    add("--sample", action="append", default=[], metavar="ID", help="repeat for a group of fruit")
    add("--empty", type=float, metavar="G", help="the empty dish; 0 if the balance was tared")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--wet", type=float, metavar="G", help="dish and wet fruit")
    action.add_argument("--dry", type=float, metavar="G", help="dish and dried fruit")
    action.add_argument("--take-back", action="store_true", help="withdraw the last weighing")
    add("--method", choices=("105c", "vacuum-70c"), default="105c", help="default: %(default)s")
    add("--operator", default="")


def _new_samples(parser: Parser) -> None:
    add = parser.add_argument
    add("calibration", type=Path, metavar="CAL.h5")
    add("data", type=Path, metavar="DATA")
    add("--target", default="", metavar="NAME", help="if not the calibration's property")
    add("--references", type=Path, metavar="SHEET", help="reference values, joined on sample id")
    _json(parser)
    _reading(parser)


def _validate(parser: Parser) -> None:
    _new_samples(parser)
    parser.add_argument("--tolerance", type=float, help="your own limit on RMSEP")
    parser.add_argument("--report", type=Path, metavar="FILE.pdf")


def _adjust(parser: Parser) -> None:
    _new_samples(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="NEW.h5")
    add("--method", default="auto", help="bias, slope, pds, refit, or an average such as pds+refit")
    add("--primary", type=Path, metavar="DATA", help="the same samples on the first instrument")
    add("--name", default="", help="shown at the bench (default: the file's name)")


def _monitor(parser: Parser) -> None:
    add = parser.add_argument
    add("calibration", type=Path, metavar="CAL.h5")
    add("sessions", type=Path, nargs="*", metavar="SESSION.h5", help="add their oven checks")
    add("--mark", choices=("lamp", "fibre", "tile"), help="record that this was changed today")
    add("--acknowledge", metavar="NOTE", help="close the open alarms, saying what was done")
    add("--report", type=Path, metavar="FILE.pdf")


def _check(parser: Parser) -> None:
    _acquisition(parser)
    _json(parser)


def _info(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    _json(parser)
    _reading(parser, where=False)


def _nothing(parser: Parser) -> None:
    pass


# Each command is run by the function `<module>.<name>_command` of this package.
COMMANDS: dict[str, tuple[str, Callable[[Parser], None], str]] = {
    "demo": ("window", _nothing, "open the window with a simulated spectrometer and calibration"),
    "devices": ("bench", _devices, "list the spectrometers"),
    "measure": ("bench", _measure, "measure fruit in the terminal"),
    "lot": ("lots", _lot, "judge a lot, and issue its certificate"),
    "oven": ("oven", _oven, "list the dishes in the oven, or record a weight"),
    "simulate": ("info", _simulate, "write a session of simulated fruit with oven values"),
    "import": ("load", _import, "add spectra or reference values to a session"),
    "merge": ("load", _merge, "join sessions into a new one"),
    "suggest": ("load", _suggest, "list the fruit most worth an oven value"),
    "export": ("info", _export, "write one row a sample"),
    "calibrate": ("calibrate", _calibrate, "build a calibration"),
    "study": ("calibrate", _study, "compare pretreatments, selectors and models"),
    "predict": ("predict", _predict, "apply a calibration"),
    "validate": ("maintain", _validate, "test a calibration against new reference values"),
    "monitor": ("maintain", _monitor, "chart oven checks across sessions, with alarms"),
    "check": ("bench", _check, "check the instrument against its own history"),
    "adjust": ("maintain", _adjust, "make a version for another instrument or season"),
    "calibrations": ("maintain", _nothing, "list the calibrations and their history"),
    "traits": ("info", _traits, "describe and grade each numeric column"),
    "info": ("info", _info, "say what a file holds, and verify it"),
}


def build_parser(wanted: str) -> Parser:
    """If `wanted` is a command, the others are left out: building them takes time."""
    parser = Parser(
        prog="nirapp",
        usage="nirapp [FILE]\n       nirapp COMMAND ...",
        description="Near-infrared spectroscopy at the bench. With no command, opens the window.",
        epilog="exit status: 0 done, 1 validation failed, 2 bad input, 3 instrument or disk "
        "fault, 4 a bug",
    )
    parser.add_argument("--version", action="version", version=f"nirapp {nirapp.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="nirapp")
    for name, (_, add_options, summary) in COMMANDS.items():
        if wanted in COMMANDS and name != wanted:
            continue
        add_options(
            commands.add_parser(
                name,
                help=summary,
                description=summary.capitalize() + ".",
                formatter_class=argparse.RawDescriptionHelpFormatter,
            )
        )
    return parser
