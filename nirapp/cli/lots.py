"""Judging a lot in a terminal."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nirapp.cli.options import Command, actor, add_calibration_given, add_json, add_operator
from nirapp.cli.terminal import print_facts, say, start_reports


def _lot_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("calibration", type=Path, metavar="CAL.h5")
    add("session", type=Path, metavar="SESSION.h5")
    add("--lot", required=True)
    add("--min", type=float, help="the lowest mean that passes")
    add("--max", type=float, help="the highest mean that passes")
    add("--certificate", type=Path, metavar="FILE.pdf")
    add("--dispute", type=Path, metavar="FILE.zip", help="all that is needed to reproduce it")
    add_operator(parser)
    add_calibration_given(parser)
    add_json(parser)


def _lot(options: Namespace) -> bool:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.decision import Limits
    from nirapp.tasks.lots.issuing import LotRequest, draft_certificate, issue
    from nirapp.tasks.versions import open_calibration

    lab, who = Lab(), actor(options)
    calibration, notes = open_calibration(lab, who, options.calibration, options.given)
    limits = Limits(options.min, options.max)
    request = LotRequest(options.session, options.lot, calibration, limits)
    if options.certificate or options.dispute:
        start_reports()
        from nirapp.reports.certificate import certificate_pdf

        certificate, more = issue(
            lab, who, request, certificate_pdf, pdf=options.certificate, dispute=options.dispute
        )
        notes += more
    else:
        certificate = draft_certificate(lab, who, request)
    judgement, facts = certificate.judgement, certificate.facts
    say(*notes, judgement.decision, judgement.interval_note)
    print_facts(facts if certificate.is_issued else facts | {"certificate": None}, options.json)
    return judgement.may_be_released


COMMANDS = (Command("lot", "judge a lot, and issue its certificate", _lot_options, _lot),)
