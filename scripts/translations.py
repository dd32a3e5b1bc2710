"""Bring the Chinese catalogue up to date with the source, and compile it with Qt's lrelease.

Texts are the literals given to `tr`, the templates of messages and errors, and the labels in the
plots and listings of `chemometrics`. lupdate sees only the first kind, so they are collected here.
Translate what is marked unfinished in Qt Linguist, then run this again.
"""

import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from chemometrics.plots import TIME, WAVELENGTH
from chemometrics.selection.spa import POOLED_TITLE
from chemometrics.steps import STEPS
from nirapp.reports.glossary import TERMS
from nirapp.tasks.oven.worklist import METHODS

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "zh_CN.ts"
TEMPLATED = re.compile(
    r"Message|Problem|Question|Refused|UnusableSamples|(Input|Disk|Data|Instrument|Settings)Error"
)
# Shown through `tr` by value.
VALUES = (
    *("rows", "columns", "point", "comma", "percent", "fraction", "points", "samples"),
    *("reflectance", "percent-reflectance", "absorbance", "counts"),
    *(
        "ridge",
        "ridge on a region",
        "kernel ridge",
        "simulated oven",
        "not stated",
        "All weather",
        "All others",
        "Influential",
    ),
)


def _labels(nodes: list[ast.expr]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.Tuple):
            yield from _labels(node.elts)


def _texts(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "headings":
        yield from _labels([node.value])
    if not isinstance(node, ast.Call):
        return
    name = ast.unparse(node.func)
    if name in ("tr", "Plot", "Listing.of"):
        yield from _labels(node.args)
    elif name in ("Column", "_result_columns"):
        yield from _labels(node.args[:1])
    elif name == "Series":
        yield from _labels(node.args[3:4])
    elif TEMPLATED.fullmatch(name):
        yield from _labels(node.args[1:2])


def source_texts() -> list[str]:
    paths = (
        path
        for package in ("nirapp", "instrument", "chemometrics")
        for path in sorted((ROOT / package).rglob("*.py"))
    )
    # The command line speaks English alone.
    trees = (ast.parse(path.read_bytes()) for path in paths if path.parent.name != "cli")
    found = [text for tree in trees for node in ast.walk(tree) for text in _texts(node)]
    found += [
        WAVELENGTH,
        TIME,
        *TERMS,
        *TERMS.values(),
        POOLED_TITLE,
        *VALUES,
        *(kind.summary for kind in STEPS.values()),
        *(text for method in METHODS.values() for text in (method.name, method.basis)),
    ]
    return [text for text in dict.fromkeys(found) if _has_words(text)]


def _has_words(text: str) -> bool:
    """Symbols and abbreviations such as RMSEP are the same in both languages."""
    return bool(re.search(r"[a-z]{2}|Id|OK|SIMULATED", re.sub(r"{.*?}|log₂", "", text)))


def read_catalogue() -> dict[str, str]:
    messages = ElementTree.parse(CATALOGUE).iter("message")
    return {
        message.findtext("source", ""): message.findtext("translation", "") for message in messages
    }


def write_catalogue(known: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "nirapp"
    for text in source_texts():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text, "")
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(CATALOGUE, "utf-8", xml_declaration=True)
    subprocess.run([Path(sys.executable).with_name("pyside6-lrelease"), CATALOGUE], check=True)


if __name__ == "__main__":
    write_catalogue(read_catalogue())
