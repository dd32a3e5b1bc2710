"""A lot's certificate, for the customer."""

from collections import Counter

from nirapp.messages import clipped, render, short_list, tr
from nirapp.records.cells import distinct
from nirapp.records.rows import Fruit, Point
from nirapp.records.verdicts import Verdict
from nirapp.reports.colours import LIGHT
from nirapp.reports.document import Document
from nirapp.reports.figures import lot_facts, lot_plot
from nirapp.reports.wording import (
    ABSENT,
    limits_text,
    method_text,
    moment,
    property_text,
    with_unit,
)
from nirapp.tasks.lots import decision as lots
from nirapp.tasks.lots.certificate import Certificate, LotCertificate

MAX_CELL = 90  # characters of anything typed, so that the certificate stays on one page
MAX_LISTED = 6
COLOURS = {lots.PASS: LIGHT.good, lots.FAIL: LIGHT.bad, lots.UNJUDGED: LIGHT.faint}


def _short(text: str) -> str:
    return clipped(" ".join(text.split()), MAX_CELL) or ABSENT


def _exclusions(certificate: LotCertificate) -> list[tuple[str, str]]:
    fruit, points = certificate.fruit[Fruit], certificate.fruit[Point]
    results = [result for part in certificate.parts for result in part.results]
    rejected = dict.fromkeys(one.fruit for one in results if one.verdict == Verdict.REJECTED)
    kinds = {
        tr("Rejected readings"): [fruit.row(one).sample for one in rejected],
        tr("Samples excluded"): [f"{one.sample} ({one.excluded})" for one in fruit if one.excluded],
        tr("Points excluded"): [
            f"{fruit.row(one.fruit).sample}/{one.number} ({one.excluded})"
            for one in points
            if one.excluded
        ],
    }
    listed = [
        (kind, f"{len(items)}: {short_list(map(_short, items), MAX_LISTED)}")
        for kind, items in kinds.items()
        if items
    ]
    return listed or [(tr("Exclusions"), tr("none"))]


def _about(certificate: LotCertificate) -> list[tuple[str, str]]:
    record, product, fruit = certificate.record, certificate.product, certificate.fruit[Fruit]
    first, last = certificate.measured
    facts = [
        (tr("Lot"), record.name),
        (tr("Product"), product.name if product else ""),
        (tr("Supplier"), record.supplier),
        (tr("Measured"), f"{moment(first)} – {moment(last)}" if first else ABSENT),
        (tr("Measured by"), ", ".join(distinct(fruit["operator"]))),
        (
            tr("Released by") if certificate.decision is lots.PASS else tr("Issued by"),
            certificate.issued_by,
        ),
        (tr("Issued"), moment(certificate.issued)),
    ]
    return [(name, _short(text)) for name, text in facts if text]


def _history(certificate: LotCertificate) -> list[str]:
    lines = list(map(render, certificate.holds))
    if (first := certificate.record.first_product) != certificate.record.product:
        text = tr("The lot was started as the product '{product}'. That was corrected.")
        lines.append(text.format(product=_short(first)))
    if earlier := certificate.record.certificate:
        text = tr("This supersedes certificate {number}, whose decision was: {decision}.")
        decision = render(lots.DECISIONS[earlier.details["decision"]])
        lines.append(text.format(number=earlier.number, decision=decision))
    for alarm in certificate.alarms[-MAX_LISTED:]:
        text = tr("A calibration alarm at {label} was acknowledged by {who} on {time}: {note}")
        lines.append(
            text.format(
                label=_short(alarm.label),
                who=_short(alarm.who),
                time=moment(alarm.time),
                note=_short(alarm.note),
            )
        )
    return lines


def _result_row(part: Certificate) -> list[str]:
    judgement, target = part.judgement, part.calibration.target
    mean, interval, counts, _ = (text for _, text in lot_facts(judgement, ""))
    limits = limits_text(judgement.limits.low, judgement.limits.high)
    return [_short(with_unit(target)), mean, interval, limits, counts, render(judgement.decision)]


def _method(part: Certificate) -> tuple[str, str]:
    target = part.calibration.target
    text = tr("Near-infrared spectroscopy, calibrated against: {method}.").format(
        method=_short(method_text(target))
    )
    if errors := part.oven_errors:
        checks = tr("{count} samples; predicted − reference averages {error:+.3g} {unit}")
        checks = checks.format(count=len(errors), error=sum(errors) / len(errors), unit=target.unit)
        text += "\n" + tr("Lab check") + f": {checks}"
    return _short(property_text(target.property)), text


def certificate_document(certificate: LotCertificate) -> Document:
    parts, points = certificate.parts, certificate.fruit[Point]
    title = tr("Lot certificate {number}").format(number=certificate.number)
    simulated = any(part.facts["simulated"] for part in parts)
    document = Document(title, simulated=simulated)
    document.letterhead(certificate.lab_name, certificate.logo)
    document.facts(_about(certificate))
    colour = COLOURS.get(certificate.decision, LIGHT.caution)
    document.callout(render(certificate.decision), colour, points=18)
    for line in _history(certificate):
        document.paragraph(line)
    headings = [
        tr("Property"),
        tr("Mean"),
        tr("95 % interval"),
        tr("Limits"),
        tr("Samples"),
        tr("Decision"),
    ]
    document.table(headings, map(_result_row, parts))
    plots = [lot_plot(part.judgement, part.calibration.target) for part in parts[:2]]
    document.plots(plots, across=len(plots), height=160)
    document.heading(tr("Method"))
    counts = Counter(points.where(excluded="")["fruit"]).values()
    sampling = (tr("Points per sample"), short_list(sorted(set(counts))))
    document.facts([*map(_method, parts), sampling, *_exclusions(certificate)])
    document.heading(tr("Decision rule"))
    document.paragraph(render(lots.RULE))
    document.paragraph("\n" + tr("Signature") + ": " + "_" * 40)
    document.small_print(
        tr("Instrument") + ": " + _short(", ".join(distinct(points["instrument"])))
    )
    for part in parts:
        calibration = part.calibration
        named = f"{_short(calibration.name)}, {moment(calibration.created)}"
        version, checksum = tr("Calibration version"), tr("Checksum")
        document.small_print(
            f"{named}. {render(part.judgement.interval_note)}\n"
            f"{version} {calibration.id}; {checksum} {calibration.checksum}"
        )
    return document


def certificate_pdf(certificate: LotCertificate) -> bytes:
    return certificate_document(certificate).pdf_bytes()
