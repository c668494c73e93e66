from bot.github.redelivery import missed


def test_only_deliveries_that_never_arrived_are_asked_for_and_not_for_ever():
    history = [
        ("arrived late", 502),
        ("timed out", 0),
        ("arrived late", 202),
        ("refused", 401),
        *[("hopeless", 400)] * 4,
    ]
    attempts = [{"guid": guid, "status_code": status} for guid, status in reversed(history)]
    assert [each["guid"] for each in missed(attempts)] == ["timed out", "refused"]
