"""Products, lots and certificates in a terminal."""

import argparse
import math
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import (
    Command,
    actor,
    add_calibration_given,
    add_json,
    add_operator,
    add_since,
    no_options,
    whole_number,
)
from nirapp.cli.terminal import print_facts, print_rows, say, start_reports
from nirapp.messages import Message

if TYPE_CHECKING:
    from nirapp.records.register import Product
    from nirapp.tasks.lots.issuing import Draw


def _drawing() -> "Draw":
    start_reports()
    from nirapp.reports.certificate import certificate_pdf

    return certificate_pdf


def _limit(text: str) -> tuple[str, dict[str, float | None]]:
    """Return the property and the sides that are not blank."""
    name, _, limits = text.rpartition("=")
    try:
        sides = {
            side: None if one.strip().casefold() == "none" else float(one)
            for side, one in zip(("low", "high"), limits.split(":"), strict=True)
            if one.strip()
        }
    except ValueError:
        name = ""
    if not name.strip() or not all(math.isfinite(one or 0) for one in sides.values()):
        raise argparse.ArgumentTypeError(f"'{text}' is not like moisture=18:25 or moisture=:25")
    return name.strip(), sides


def _product_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME")
    add(
        "--calibration",
        type=Path,
        action="append",
        default=[],
        metavar="CAL.h5",
        help="one for each property",
    )
    add(
        "--limit",
        type=_limit,
        action="append",
        default=[],
        metavar="PROPERTY=LOW:HIGH",
        help="for a lot's mean; a blank side stays as it was, and 'none' removes it",
    )
    add(
        "--remove",
        action="append",
        default=[],
        metavar="PROPERTY",
        help="take a property and its limits out of the product",
    )
    add("--points", type=whole_number(1), metavar="N", help="on each fruit (default: 3)")
    add("--fruit", type=whole_number(1), metavar="N", help="before a lot can pass (default: 5)")
    add("--reason", default="", metavar="TEXT", help="for the audit trail")
    add_calibration_given(parser)
    add_operator(parser)
    parser.epilog = "In a revision, what is not given stays as it was."


def _print_products(products: "list[Product]") -> None:
    from nirapp.tasks.lots.products import limits_text

    print("product,version,property,unit,low,high,points,fruit,calibration")
    for product in products:
        for one in product.specifications:
            limits = limits_text(one.low, one.high).split(":")
            sampling = map(str, (product.points, product.fruit))
            print_rows(
                [
                    [
                        product.name,
                        str(product.version),
                        one.property,
                        one.unit,
                        *limits,
                        *sampling,
                        one.calibration,
                    ]
                ]
            )


def _product(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.products import LimitChange, amend_product
    from nirapp.tasks.versions import open_calibration

    lab, who, calibrations = Lab(), actor(options), []
    for path in options.calibration:
        calibration, notes = open_calibration(lab, who, path, options.given)
        calibrations.append(calibration)
        say(*notes)
    changes = [LimitChange(name, *side) for name, sides in options.limit for side in sides.items()]
    product, notes = amend_product(
        lab,
        who,
        options.name,
        calibrations,
        changes,
        remove=options.remove,
        points=options.points,
        fruit=options.fruit,
        why=options.reason,
    )
    say(*notes)
    if not all(sides for _, sides in options.limit):
        say(
            Message("blank_limits", "Blank limits change nothing. To remove both, write none:none.")
        )
    _print_products([product])


def _products(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab

    _print_products(list(Lab().register.products().values()))


def _lots_options(parser: ArgumentParser) -> None:
    for name in ("lot", "product", "supplier"):
        parser.add_argument(f"--{name}", default="", metavar="NAME")
    add_since(parser)


def _lots(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.listing import LotFilter, lots_as_csv
    from nirapp.tasks.lots.rows import COLUMNS

    wanted = LotFilter(options.lot, options.product, options.supplier, options.since)
    lines, notes = lots_as_csv(Lab(), wanted)
    say(*notes)
    print(",".join(COLUMNS))
    sys.stdout.write(lines)


def _close_options(parser: ArgumentParser) -> None:
    parser.add_argument("lot", metavar="LOT")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE.pdf", help="a copy of its certificate"
    )
    add_operator(parser)


def _close(options: Namespace) -> bool:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.decision import PASS
    from nirapp.tasks.lots.listing import LotFilter, lots_as_csv
    from nirapp.tasks.lots.release import close_lot
    from nirapp.tasks.lots.rows import COLUMNS

    closing = close_lot(lab := Lab(), actor(options), options.lot, _drawing, options.output)
    say(*closing.notes, closing.summary)
    print(",".join(COLUMNS))
    sys.stdout.write(lots_as_csv(lab, LotFilter(options.lot))[0])
    return closing.standing.decision is PASS


def _reopen_options(parser: ArgumentParser) -> None:
    parser.add_argument("lot", metavar="LOT")
    parser.add_argument("--reason", required=True, metavar="TEXT")
    add_operator(parser)


def _reopen(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.release import reopen_lot

    say(reopen_lot(Lab(), actor(options), options.lot, options.reason))


def _certificate_options(parser: ArgumentParser) -> None:
    parser.add_argument("number", metavar="NUMBER")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.pdf")


def _dispute_options(parser: ArgumentParser) -> None:
    parser.add_argument("lot", metavar="LOT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.zip")
    parser.add_argument("--property", default="", metavar="NAME", help="(default: the first)")


def _dispute(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.issuing import write_dispute_file

    write_dispute_file(Lab(), options.lot, options.property, options.output)


def _certificate(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.issuing import reprint

    reprint(Lab(), options.number, options.output)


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
    from nirapp.tasks.lots.issuing import LotRequest, issue, quick_look
    from nirapp.tasks.versions import open_calibration

    lab, who = Lab(), actor(options)
    calibration, notes = open_calibration(lab, who, options.calibration, options.given)
    limits = Limits(options.min, options.max)
    request = LotRequest(options.session, options.lot, calibration, limits)
    if options.certificate or options.dispute:
        certificate, more = issue(
            lab, who, request, _drawing(), pdf=options.certificate, dispute=options.dispute
        )
    else:
        certificate, more = quick_look(lab, request)
    judgement = certificate.judgement
    say(*notes, *more, judgement.decision, judgement.interval_note)
    judged = {"property": calibration.target.property, "unit": calibration.target.unit}
    print_facts({"lot": certificate.lot} | judged | certificate.facts, options.json)
    return judgement.may_be_released


COMMANDS = (
    Command("lots", "list the lots and their decisions", _lots_options, _lots),
    Command("close", "decide a lot, freeze it and certify it", _close_options, _close),
    Command(
        "certificate", "write a certificate as it was issued", _certificate_options, _certificate
    ),
    Command("dispute", "pack all that lies behind a certificate", _dispute_options, _dispute),
    Command("reopen", "open a closed lot again", _reopen_options, _reopen),
    Command("product", "define or revise a product", _product_options, _product),
    Command("products", "list the products", no_options, _products),
    Command("lot", "judge a lot in one session, with no product", _lot_options, _lot),
)
