"""Judging a lot in a terminal."""

from argparse import Namespace

from nirapp.cli.terminal import print_facts, say, start_reports, stated_calibration
from nirapp.records.history import Library
from nirapp.records.journal import SessionWriter, read_session
from nirapp.tasks.info import flat
from nirapp.tasks.lots.certificate import certify
from nirapp.tasks.lots.decision import FAIL, Limits
from nirapp.tasks.workspace import default_home


def lot_command(options: Namespace) -> bool:
    calibration = stated_calibration(options)
    limits = Limits(options.min, options.max)
    wanted = [(options.certificate, None), (options.dispute, Library(default_home()))]
    certificate = certify(read_session(options.session), options.lot, calibration, limits)
    for path, library in wanted:
        if path:
            from nirapp.reports.certificate import issue

            start_reports()

            with SessionWriter(options.session) as writer:
                certificate = certify(
                    writer.snapshot(), options.lot, calibration, limits, options.operator
                )
                issue(certificate, writer, path, library)
    judgement = certificate.judgement
    is_issued = certificate.is_issued or options.certificate or options.dispute
    say(judgement.decision, judgement.interval_note)
    print_facts(
        flat(certificate.facts | ({} if is_issued else {"certificate": None})), options.json
    )
    return judgement.decision is not FAIL
