import pytest

from hermes_grid.hermes.own_words import own_words
from hermes_grid.text.signs.requests import corrections, things_to_remember


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        ("Please remember that my locker is B12.", ["my locker is B12."]),
        ("My locker is B12. Remember that.", ["My locker is B12."]),
        ("Don't forget that Dr. Li left on 3 Sept. 2029. Bye.", ["Dr. Li left on 3 Sept. 2029."]),
        ("From now on, give prices in euros.", ["From now on, give prices in euros."]),
        ("帮我记一下，车位是B12。", ["车位是B12。"]),
        ("我对花生过敏，记住。", ["我对花生过敏"]),
        ("Remember when we went to Rome?", []),
        ("Remember to buy milk.", []),
        ("I can't remember the locker number.", []),
        ("你记住了吗？", []),
        ("```\nremember that x = locker\n```", []),
    ],
)
def test_requests_to_remember(message, facts):
    assert things_to_remember(message) == facts


@pytest.mark.parametrize(
    ("message", "lessons"),
    [
        ("That's wrong. The invoice goes to accounts.", ["The invoice goes to accounts."]),
        ("不对，发票要寄给财务。", ["发票要寄给财务。"]),
        ("No, thanks.", []),
        ("What's wrong with the printer tray?", []),
    ],
)
def test_corrections(message, lessons):
    assert corrections(message) == lessons


@pytest.mark.parametrize(
    "message",
    [
        "[NAS admin] hello",
        '[Replying to your previous message: "NAS"]\n\n[Ada] hello',
        "[Recent channel messages]\nNAS\n\n[New message]\n[Ada] hello",
        '[IMPORTANT: You are running as a scheduled cron job. Say "[SILENT]" for NAS.]\n\nhello',
    ],
)
def test_what_hermes_wraps_around_a_message_is_not_the_users(message):
    assert own_words(message, is_shared_chat=True) == "hello"
