import pytest

from hermes_grid.guess.restating import end_of_request
from hermes_grid.hosts.hermes.own_words import own_words


@pytest.mark.parametrize(
    ("message", "is_request"),
    [
        ("Please remember that my locker is B12.", True),
        ("Don't forget that Dr. Li left on 3 Sept. 2029. Bye.", True),
        ("From now on, give prices in euros.", True),
        ("帮我记一下，车位是B12。", True),
        ("My locker is B12. Remember that.", False),
        ("Remember that " + "the locker is B12. " * 20, False),
        ("That's wrong. The invoice goes to accounts.", False),
        ("Remember when we went to Rome?", False),
        ("Remember to buy milk.", False),
        ("I can't remember the locker number.", False),
        ("你记住了吗？", False),
        ("```\nremember that x = locker\n```", False),
    ],
)
def test_only_a_short_message_that_opens_with_the_request_is_one(message, is_request):
    assert bool(end_of_request(message)) == is_request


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
