import pytest

from tests.judge.judging import judge


@pytest.mark.parametrize(("orm", "endpoints"), [("django", 50), ("sqlalchemy", 30), ("sqlmodel", 15)])
def test_the_scan_agrees_with_every_count_and_its_patches_keep_every_answer(orm, endpoints, tmp_path):
    judgement = judge(orm, 1, endpoints, tmp_path)
    assert not judgement.faults, "\n\n".join(judgement.faults)
    assert min(judgement.tally[each] for each in ("quiet", "cured", "DB-2", "DB-3")) > 0
