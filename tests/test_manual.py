import io
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted((ROOT / "tests/format1/manual").glob("*.md"))  # the examples that 0.1.0 showed


def showing(language):
    """Pages with the same examples are run once."""
    pages = {tuple(blocks(page, language)): page for page in RELEASED + PAGES}
    pages = [page for examples, page in pages.items() if examples]
    return pytest.mark.parametrize("page", pages, ids=lambda p: f"{p.parent.name}/{p.name}")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@showing("console")
def test_the_commands_shown_run(page, run, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    lines = "".join(blocks(page, "console")).splitlines()
    if "simulate" not in lines[0]:
        request.getfixturevalue("fruit_copy")
    for line in lines:
        outcome = run(*shlex.split(line)[1:])
        # A lot or a check may fail on its merits.
        allowed = (0, 1) if line.split()[1] in ("lot", "check") else (0,)
        assert outcome.status in allowed, f"{line}\n{outcome.err}"


@showing("python")
def test_the_library_examples_run(page, fruit_copy, monkeypatch):
    monkeypatch.chdir(fruit_copy.parent)
    exec("".join(blocks(page, "python")), {})
    assert Path("library.h5").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
