"""The dispute file: one archive from which another installation reproduces a lot's every number."""

import hashlib
import io
import json
import math
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import nirapp
from nirapp.formats.archives import open_zip
from nirapp.formats.limits import checked_size
from nirapp.formats.spectra import parsing
from nirapp.formats.writing import Output, csv_chunks
from nirapp.messages import Message
from nirapp.records import hdf5, migrations
from nirapp.records.calibration import Calibration
from nirapp.records.history import History, Kind
from nirapp.records.quantities import Quantity
from nirapp.records.rows import Point, Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import session_dataset
from nirapp.records.times import time_text
from nirapp.tasks.control_chart import chart
from nirapp.tasks.lots.certificate import Certificate, certify
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.outputs import DISPUTE_MANIFEST
from nirapp.tasks.predict import predict

LAST_CHECKS, LAST_OVEN_CHECKS = 5, 30
TOLERANCE = 1e-6  # of the calibrated range


def _numbers(certificate: Certificate) -> dict[str, Any]:
    fruit = {r.fruit: [r.predicted, r.lower, r.upper, r.verdict] for r in certificate.results}
    return certificate.facts | {"fruit": fruit}


def _checks(certificate: Certificate, history: History) -> dict[str, Any]:
    calibration = certificate.calibration
    serials = set(certificate.fruit[Point]["instrument"])

    def last(kind: Kind, subjects: set[str]) -> list[dict[str, Any]]:
        entries = [asdict(entry) for entry in history.entries(kind) if entry.subject in subjects]
        return entries[-LAST_CHECKS:]

    points = chart(history, calibration).points[-LAST_OVEN_CHECKS:]
    return {
        "validations": last(Kind.VALIDATION, {calibration.id, calibration.model_id}),
        "instrument_checks": last(Kind.INSTRUMENT_CHECK, serials),
        "changes": last(Kind.CHANGE, serials | {""}),
        "oven_checks": [asdict(point) | {"time": time_text(point.time)} for point in points],
        "alarms": last(Kind.ALARM, {calibration.model_id}),
        "acknowledged": last(Kind.ACKNOWLEDGED, {calibration.model_id}),
    }


def dispute_bytes(certificate: Certificate, pdf: bytes, history: History) -> bytes:
    calibration, session = certificate.calibration, certificate.fruit
    rows = session_dataset(session, certificate.lot, calibration.boxcar)
    files = {
        "certificate.pdf": pdf,
        "session.h5": hdf5.to_bytes(session.to_tree()),
        "calibration.h5": calibration.file_bytes,
        "spectra.csv": "".join(csv_chunks(Output.of_dataset(rows.averaged()))).encode("utf-8-sig"),
        "results.csv": "".join(csv_chunks(predict(calibration, rows).output())).encode("utf-8-sig"),
        "checks.json": json.dumps(_checks(certificate, history), indent=1).encode(),
    }
    for other in set(session[Result]["calibration"]) - {calibration.id}:  # in use at the time
        if history.path_of(other).exists():
            files[f"earlier/{other}.h5"] = history.path_of(other).read_bytes()
    manifest = {
        "format": "nirapp dispute",
        "format_version": migrations.DISPUTE.version,
        "software": nirapp.__version__,
        "given": calibration.inputs.quantity,
        "limits": [certificate.judgement.limits.low, certificate.judgement.limits.high],
        "numbers": _numbers(certificate),
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (
            files | {DISPUTE_MANIFEST: json.dumps(manifest, indent=1).encode()}
        ).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _same(one: Any, other: Any, tolerance: float) -> bool:
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(
            _same(one[key], other[key], tolerance) for key in one
        )
    if isinstance(one, list):
        return all(_same(a, b, tolerance) for a, b in zip(one, other, strict=True))
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) <= tolerance or (math.isnan(one) and math.isnan(other))
    return bool(one == other)


def verify(path: Path) -> dict[str, Any]:
    """Check every file's hash, then compute the certificate again, by the rule that it had."""
    checked_size(path)
    with parsing(path.name, "a dispute file"), tempfile.TemporaryDirectory() as folder:
        archive = open_zip(path.read_bytes(), path.name)
        manifest = json.loads(archive.read(DISPUTE_MANIFEST))
        migrations.DISPUTE.upgrade(manifest, manifest["format_version"], path)
        for name, digest in manifest["sha256"].items():
            if hashlib.sha256(archive.read(name)).hexdigest() != digest:
                raise ValueError(f"{name} was changed")
        session = Session.from_file(Path(archive.extract("session.h5", folder)))
        calibration = Calibration.load(Path(archive.extract("calibration.h5", folder)))
        stated = manifest["numbers"]
        again = certify(
            session,
            stated["lot"],
            calibration.stating(Quantity(manifest["given"])),
            Limits(*manifest["limits"]),
            rule=stated["rule"],
        ).as_decided(stated["decision"])
        computed = _numbers(again) | {
            "certificate": stated["certificate"],
            "calibration": calibration.id,
            "checksum": calibration.checksum,
        }
        tolerance = TOLERANCE * (calibration.predictor.high - calibration.predictor.low)
        is_same = _same(stated, computed, tolerance)
    del computed["fruit"]
    judged = {"property": calibration.target.property, "unit": calibration.target.unit}
    return {"kind": "dispute file", "reproduced": is_same} | judged | computed


def verdict(facts: dict[str, Any]) -> Message:
    if not facts["reproduced"]:
        return Message(
            "not_reproduced", "The numbers in this dispute file do not follow from its spectra."
        )
    return Message(
        "reproduced",
        "Every number of certificate {number} was reproduced: lot {lot}, mean {mean:.4g} "
        "({lower:.4g} to {upper:.4g}).",
        number=facts["certificate"],
        lot=facts["lot"],
        mean=facts["mean"],
        lower=facts["lower"],
        upper=facts["upper"],
    )
