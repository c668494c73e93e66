import sqlite3
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from scanners.change import FileChange
from scanners.engine import check, scan
from scanners.index.cache import FileCache
from scanners.options import Options
from scanners.snapshot import MemorySnapshot

BASE = {
    "shop/match.py": "def known(wanted, stock):\n    return wanted\n",
    "shop/views.py": (
        "from flask import request\nfrom shop.match import known\n@app.post('/stock')\ndef stock():\n"
        "    return known(request.json['wanted'], list(request.json['stock']))\n"
    ),
    "shop/made.py": "# @generated\nknown = 1\n",
    "shop/picture.py": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    **{f"shop/other{n}.py": f"def other{n}(): return 'é'\n" for n in range(30)},
}
HEAD = {**BASE, "shop/match.py": "def known(wanted, stock):\n    return [each for each in wanted if each in stock]\n"}


class Watched(MemorySnapshot):
    def __init__(self, files):
        super().__init__(files)
        self.opened, self.digest = set(), MemorySnapshot(files).digest

    def read(self, path):
        self.opened.add(path)
        return super().read(path)


def checked(folder, head=None):
    options = Options(proof=False, cache_dir=folder and str(folder))
    change = FileChange("shop/match.py", "shop/match.py", None)
    return check(head or MemorySnapshot(HEAD), MemorySnapshot(BASE), [change], options)


def test_cold_and_warm_runs_give_one_report_and_the_warm_one_reads_little(tmp_path):
    plain, head = checked(None), Watched(HEAD)
    assert [row.defect for row in plain.shown] == ["CX-1"]
    assert checked(tmp_path) == checked(tmp_path, head) == plain
    assert not [path for path in head.opened if "other" in path]
    whole = [scan(MemorySnapshot(HEAD), Options(proof=False, cache_dir=each)) for each in (None, str(tmp_path))]
    assert whole[0] == whole[1]


def test_a_changed_file_is_read_again(tmp_path):
    checked(tmp_path)
    uncalled = {**HEAD, "shop/views.py": HEAD["shop/views.py"].replace("known(", "len(")}
    assert checked(tmp_path, MemorySnapshot(uncalled)) == checked(None, MemorySnapshot(uncalled)) != checked(None)


def run_sql(statement):
    def damage(file):
        with sqlite3.connect(file) as database:
            database.executescript(statement)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 100),
        lambda file: file.write_bytes(file.read_bytes()[:9000]),
        run_sql("UPDATE files SET answers = CAST(replace(CAST(answers AS TEXT), ' known ', ' other ') AS BLOB)"),
        run_sql("UPDATE files SET answers = NULL"),
        run_sql("DROP TABLE files; CREATE TABLE files (other)"),
    ],
)
def test_a_damaged_cache_changes_nothing_and_heals(tmp_path, damage):
    plain = checked(tmp_path)
    damage(next(tmp_path.iterdir()))
    head = Watched(HEAD)
    assert checked(tmp_path) == checked(tmp_path, head) == plain
    assert "shop/other1.py" not in head.opened


def test_a_cache_that_cannot_be_written_changes_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert checked(tmp_path / "file" / "cache") == checked(None)


def test_runs_at_one_time_agree(tmp_path):
    with ProcessPoolExecutor(4, get_context("fork")) as pool:
        assert list(pool.map(checked, [tmp_path] * 8)) == [checked(None)] * 8


def test_the_oldest_entries_go_when_it_is_full(tmp_path):
    cache = FileCache(str(tmp_path), most_bytes=200_000)
    for batch in range(20):
        cache.store({f"{batch}-{n}": {"words": "x" * 5000} for n in range(10)})
    assert next(tmp_path.iterdir()).stat().st_size < 300_000
    assert list(cache.load(["0-0", "19-9"])) == ["19-9"]
