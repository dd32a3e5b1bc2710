"""A lot's one-page certificate."""

from collections import Counter

from nirapp.messages import clipped, render, short_list, tr
from nirapp.records.cells import distinct
from nirapp.records.rows import Fruit, Point
from nirapp.records.times import seconds, stored_times
from nirapp.records.verdicts import Verdict
from nirapp.reports.colours import LIGHT
from nirapp.reports.document import Document
from nirapp.reports.figures import lot_facts, lot_plot
from nirapp.reports.wording import ABSENT, method_text, moment, with_unit
from nirapp.tasks.lots import decision as lots
from nirapp.tasks.lots.certificate import Certificate

MAX_CELL = 90  # characters of anything typed, so that the certificate stays on one page
MAX_LISTED = 6
COLOURS = {lots.PASS: LIGHT.good, lots.FAIL: LIGHT.bad, lots.UNJUDGED: LIGHT.faint}


def _short(text: str) -> str:
    return clipped(" ".join(text.split()), MAX_CELL) or ABSENT


def _exclusions(certificate: Certificate) -> list[tuple[str, str]]:
    fruit, points = certificate.fruit[Fruit], certificate.fruit[Point]
    rejected = [
        fruit.row(r.fruit).sample for r in certificate.results if r.verdict == Verdict.REJECTED
    ]
    excluded = [f"{one.sample} ({one.excluded})" for one in fruit if one.excluded]
    spots = [f"{fruit.row(p.fruit).sample}/{p.number} ({p.excluded})" for p in points if p.excluded]
    kinds = (tr("Rejected readings"), tr("Fruit excluded"), tr("Points excluded"))
    return [
        (
            kind,
            f"{len(items)}: {short_list(map(_short, items), MAX_LISTED)}" if items else tr("none"),
        )
        for kind, items in zip(kinds, (rejected, excluded, spots), strict=True)
    ]


def certificate_document(certificate: Certificate) -> Document:
    calibration = certificate.calibration
    judgement = certificate.judgement
    fruit = certificate.fruit
    target, times = (
        calibration.target,
        sorted(filter(None, stored_times(fruit[Fruit]["time"])), key=seconds),
    )
    measured = f"{moment(times[0])} – {moment(times[-1])}" if times else ABSENT
    used = fruit[Point].where(excluded="")
    title = tr("Lot certificate {number}").format(number=certificate.number)
    document = Document(title, simulated=fruit.simulated or calibration.simulated)
    document.facts(
        [
            (tr("Lot"), _short(certificate.lot)),
            (tr("Measured"), measured),
            (tr("Issued"), f"{certificate.issued}, {_short(certificate.issued_by)}"),
            (tr("Points a fruit"), short_list(sorted(set(Counter(used["fruit"]).values())))),
            (tr("Operator"), _short(", ".join(distinct(fruit[Fruit]["operator"])))),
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
    document.paragraph("\n" + tr("Signature") + ": " + "_" * 40)
    return document


def certificate_pdf(certificate: Certificate) -> bytes:
    return certificate_document(certificate).pdf_bytes()
