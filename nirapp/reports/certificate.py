"""A lot's one-page certificate."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from nirapp.messages import clipped, render, some, tr
from nirapp.records.files import require_expendable, write_atomically
from nirapp.records.history import Library
from nirapp.records.journal import SessionWriter
from nirapp.records.rows import Fruit, Point
from nirapp.reports.colours import LIGHT
from nirapp.reports.document import Document
from nirapp.reports.figures import lot_facts, lot_plot
from nirapp.reports.wording import ABSENT, method_text, moment, with_unit
from nirapp.tasks.lots import decision as lots
from nirapp.tasks.lots.certificate import Certificate
from nirapp.tasks.lots.dispute import pack
from nirapp.tasks.predict import REJECTED

MAX_CELL = 90  # characters of anything typed, so that the certificate stays on one page
MAX_LISTED = 6
COLOURS = {lots.PASS: LIGHT.good, lots.FAIL: LIGHT.bad, lots.UNJUDGED: LIGHT.faint}


def _short(text: str) -> str:
    return clipped(" ".join(text.split()), MAX_CELL) or ABSENT


def _exclusions(certificate: Certificate) -> list[tuple[str, str]]:
    fruit, points = certificate.fruit[Fruit], certificate.fruit[Point]
    rejected = [fruit.row(r.fruit).sample for r in certificate.results if r.verdict == REJECTED]
    excluded = [f"{one.sample} ({one.excluded})" for one in fruit if one.excluded]
    spots = [f"{fruit.row(p.fruit).sample}/{p.number} ({p.excluded})" for p in points if p.excluded]
    kinds = (tr("Rejected readings"), tr("Fruit excluded"), tr("Points excluded"))
    return [
        (kind, f"{len(items)}: {some(map(_short, items), MAX_LISTED)}" if items else tr("none"))
        for kind, items in zip(kinds, (rejected, excluded, spots), strict=True)
    ]


def certificate_document(certificate: Certificate) -> Document:
    calibration = certificate.calibration
    judgement = certificate.judgement
    fruit = certificate.fruit
    target, times = calibration.target, sorted(fruit[Fruit]["time"])
    used = fruit[Point].where(excluded="")
    title = tr("Lot certificate {number}").format(number=certificate.number)
    document = Document(title, simulated=fruit.simulated or calibration.simulated)
    document.facts(
        [
            (tr("Lot"), _short(certificate.lot)),
            (tr("Measured"), f"{moment(times[0])} – {moment(times[-1])}"),
            (tr("Issued"), certificate.issued),
            (tr("Points a fruit"), some(sorted(set(Counter(used["fruit"]).values())))),
            (tr("Operator"), _short(certificate.operator)),
            (tr("Instrument"), _short(", ".join(dict.fromkeys(fruit[Point]["instrument"])))),
        ]
    )
    document.heading(_short(with_unit(target)))
    document.callout(render(judgement.decision), COLOURS.get(judgement.decision, LIGHT.caution))
    limits = (judgement.limits.low, judgement.limits.high)
    low, high = (ABSENT if limit is None else f"{limit:g}" for limit in limits)
    facts = [
        *lot_facts(judgement, target.unit),
        (tr("Lower limit"), low),
        (tr("Upper limit"), high),
    ]
    if errors := certificate.oven_errors:
        text = tr("{count} fruit; predicted − reference averages {error:+.3g} {unit}")
        checks = text.format(count=len(errors), error=sum(errors) / len(errors), unit=target.unit)
        facts.append((tr("Oven check"), checks))
    document.facts(facts)
    document.plots([lot_plot(judgement, target)], across=1, height=160)
    document.heading(tr("Exclusions"))
    document.facts(_exclusions(certificate))
    document.heading(tr("Method"))
    document.facts(
        [
            (tr("Reference method"), _short(method_text(target))),
            (tr("Calibration"), f"{_short(calibration.name)}, {moment(calibration.created)}"),
            (tr("Calibration version"), calibration.id),
            (tr("Checksum"), calibration.checksum),
        ]
    )
    document.heading(tr("Decision rule"))
    document.paragraph(f"{render(lots.RULE)} {render(judgement.interval_note)}")
    document.paragraph(f"\n{tr('Signature')}: {'_' * 40}")
    return document


def issue(
    certificate: Certificate, writer: SessionWriter, path: Path, library: Library | None = None
) -> None:
    """Write the PDF, or with a `library` the whole dispute file.

    The number is recorded before the file appears, so that none is ever issued twice.
    """
    require_expendable(path)
    pdf = certificate_document(certificate).pdf_bytes()
    if not certificate.is_issued:
        writer.append([event := certificate.as_event()])
        certificate = replace(certificate, fruit=certificate.fruit.with_rows([event]))
    if library:
        pack(certificate, pdf, library, path)
    else:
        write_atomically(path, [pdf])
