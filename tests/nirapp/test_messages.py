import ast
import string
from pathlib import Path

ROOT = Path(__file__).parents[2]
KINDS = {"Message", "Problem", "InputError", "DiskError", "Question", "Refused"}
KINDS |= {"UnusableSamples", "NeedsOvenValues", "DataError", "InstrumentError", "SettingsError"}


def test_every_template_gets_exactly_its_values():
    checked = 0
    for package in ("nirapp", "instrument", "chemometrics"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if not (isinstance(node, ast.Call) and getattr(node.func, "id", "") in KINDS):
                    continue
                template, given = node.args[1], {keyword.arg for keyword in node.keywords}
                assert not isinstance(template, ast.JoinedStr), f"{path}:{node.lineno}"
                if isinstance(template, ast.Constant) and None not in given:
                    names = {name for _, name, _, _ in string.Formatter().parse(template.value)}
                    assert names - {None} == given - {"choices", "see"} | (names & {"choices"}), (
                        node.lineno
                    )
                    checked += 1
    assert checked > 100
