"""Proofs as a scan runs them: on the rules' own targets, with the patch scanned again."""

from scanners.proof import engines
from tests.snippets import report_of

FILES = {
    "app/views.py": """
        from flask import Flask, request

        from app.limits import MOST
        from app.stock import unknown

        app = Flask(__name__)

        @app.post("/check")
        def check():
            known = [product.sku for product in Product.query.limit(MOST).all()]
            return unknown(request.json["skus"], known)
        """,
    "app/limits.py": "MOST = 5000\n",
    "app/stock.py": """
        def unknown(skus, known):
            return [sku for sku in skus if sku.upper() not in known]
        """,
}


def test_a_scan_counts_its_finding_and_verifies_the_fix():
    engines.build()
    [row] = report_of(FILES, proof=True).shown
    assert (row.path, row.status, row.proof.kind, row.fix.verified) == ("app/stock.py", "finding", "counted", True)
    assert [run.n for run in row.proof.runs] == [200, 800]
    assert "+    known_set = set(known)\n" in row.fix.patch
    assert report_of(FILES, proof=True).shown == [row]


def test_no_proof_runs_nothing():
    [row] = report_of(FILES, proof=False).shown
    assert (row.proof.kind, row.fix.patch) == ("static", None)
