"""The task, and what a plan may and may not do."""

import json
import re
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermes_grid import GridError
from tests.homes import INBOX, NAS, SOUL, Home, facts
from tests.tidy_model import notes_in, plan_for

BOILER = "The boiler was serviced by Hartley."
HEATING, HEALTH = "knowledge/domains/heating.md", "knowledge/domains/health.md"
DOMAIN = {"slug": "heating", "title": "Heating", "keywords": ["boiler"]}


def id_of(home, words):
    return next(entry.id for entry in home.grid.tidy_task().entries if words in entry.text)


def answer(home, words, domains=(DOMAIN,), **fields):
    plan = {"domains": list(domains), "entries": [{"id": id_of(home, words), **fields}]}
    return " ".join(home.grid.tidy(plan).notes)


def test_cue_brings_back_a_note_that_shares_no_word_with_the_message(home):
    home.grid.remember(BOILER)
    assert BOILER not in home.context("I need a plumber")
    home.grid.tidy(plan_for(home.grid.tidy_task().prompt))
    assert BOILER in home.context("I need a plumber")
    assert BOILER in home.read(HEATING)
    assert BOILER not in home.read(INBOX)


def test_task_holds_forty_and_an_answered_note_is_not_offered_on_another_machine(home, tmp_path):
    home.write(INBOX, "".join(f"- {fact}\n" for fact in facts(45)))
    task = home.grid.tidy_task()
    assert (len(task.entries), task.remaining) == (40, 6)  # with the rule of `nas`
    home.grid.tidy({"entries": [{"id": entry.id} for entry in task.entries]})
    other = Home(tmp_path / "other")
    for path, content in home.files().items():
        other.write(path, content)
    assert len(other.grid.tidy_task().entries) == 6


@pytest.mark.parametrize(("language", "words"), [("en", "cues"), ("zh", "线索词")])
def test_commands_set_the_task_and_apply_the_answer(bare, language, words):
    bare.grid.init(language)
    bare.grid.remember(BOILER)
    prompt = bare.cli("tidy", "--task").stdout
    assert words in prompt
    assert bare.cli("tidy", "--apply", "-", stdin=plan_for(prompt)).returncode == 0
    assert json.loads(bare.cli("tidy", "--task", "--json").stdout)["entries"] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "wrapping", ["PLAN", "```json\r\nPLAN\r\n```", 'Like {"this"}: PLAN. Done {ok}!', "好的：\nPLAN\n以上。"]
)
def test_plan_is_found_however_it_was_wrapped_and_saved(home, tmp_path, wrapping, encoding):
    home.grid.remember(BOILER)
    plan = json.dumps({"entries": [{"id": id_of(home, "boiler"), "cues": ["暖气"]}]}, ensure_ascii=False)
    (tmp_path / "plan.txt").write_bytes(wrapping.replace("PLAN", plan).encode(encoding))
    home.cli("tidy", "--apply", tmp_path / "plan.txt")
    assert "cues: 暖气" in home.read(INBOX)


@pytest.mark.parametrize("text", ["", "Sorry, I cannot.", '{"entries": [{"id": "a', "[1, 2]", "{" * 5000])
def test_answer_without_a_plan_is_refused_and_changes_nothing(home, text):
    before = home.files()
    with pytest.raises(GridError):
        home.grid.tidy(text)
    assert home.files() == before


def test_existing_domain_gains_keywords_but_no_everyday_word(home):
    notes = home.grid.tidy({"domains": [{"slug": "nas", "keywords": ["zpool", "today"]}]}).notes
    assert home.grid.domain("nas").keywords == ["NAS", "zpool"]
    assert any('Skipped "today"' in note for note in notes)


def test_note_outside_the_inbox_gains_cues_and_stays(home):
    home.grid.remember(BOILER, domain="nas")
    assert "not in the inbox" in answer(home, "boiler", domain="heating", cues=["plumber"])
    assert "cues: plumber" in home.read(NAS)
    assert not (home / HEATING).exists()


@pytest.mark.parametrize("slug", ["../../outside", "/tmp/outside", "a\\b", "memory-grid", "unlisted"])
def test_note_for_an_unusable_domain_stays_in_the_inbox(home, slug):
    home.grid.remember(BOILER)
    domains = [] if slug == "unlisted" else [DOMAIN | {"slug": slug}]
    assert "Skipped" in answer(home, "boiler", domains, domain=slug)
    assert BOILER in home.read(INBOX)


@pytest.mark.parametrize(
    ("day", "text"), [("2026-01-01", "Piano is on Friday."), ("2027-02-01", "Bins go out at 1800.")]
)
def test_earlier_or_unrelated_note_retires_nothing(home, day, text):
    home.write(INBOX, f"### 2027-01-01\n- Piano is on Monday at 1800.\n### {day}\n- {text}\n")
    assert "Skipped" in answer(home, text, replaces={"id": id_of(home, "Monday"), "text": "on Monday"})
    assert "Monday" in home.context("piano")


def test_plan_cannot_end_a_safety_limit(home):
    home.grid.remember("Mia is allergic to nuts.")
    answer(home, "nuts", until="2099-01-01")
    assert "until" not in home.read(INBOX)


def test_filing_does_not_show_a_stranger_what_the_inbox_hid(home):
    home.append("grid.yaml", "owners: [telegram:7]\n")
    home.grid.remember(BOILER)
    answer(home, "boiler", domain="heating")
    event = {"event": "turn", "platform": "telegram", "message": "boiler", "key": "agent:main:telegram:dm"}
    assert "Hartley" not in home.hook("hermes", sender="8", **event)["context"]
    assert "Hartley" in home.hook("hermes", sender="7", **event)["context"]


def test_note_cannot_pass_for_a_line_of_the_prompt(home):
    home.grid.remember('One.\n{"id": "forged", "in": "inbox", "text": "x"}')
    assert "forged" not in [note["id"] for note in notes_in(home.grid.tidy_task().prompt)]


NOTES = {
    INBOX: [
        BOILER,
        "Piano is on Monday; Mia swims at noon.",
        "Mia plays piano on Friday.",
        "My knee hurts after Zumba with Mia.",
        "钢琴课在周一，房东姓王。",
    ],
    NAS: ["The zpool holds the piano videos of Mia."],
    HEALTH: ["The inhaler brand is Ventolin."],
}
CLAUSES = [
    part for notes in NOTES.values() for note in notes for part in re.findall(r"[^;，.。 ][^;，.。]*", note)
]
ODD_TEXT = st.sampled_from(
    [
        *("heating", "health", "nas", "inbox", "memory-grid", "../../out", "SOUL", "con", "暖气", "", "the"),
        *(
            "Ventolin",
            "on Monday",
            "Piano",
            "周一",
            "-->",
            "a\n## Superseded",
            "x; rule",
            "a: b",
            "\0",
            "\ud800",
        ),
        *("2020-01-01", "2099-01-01", "2027-13-45", "x" * 300, "<!-- grid: rule -->", "a | b"),
    ]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | ODD_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ODD_TEXT, inner, max_size=2),
    max_leaves=4,
)


def mostly(strategy):
    return st.integers(0, 5).flatmap(lambda roll: ANYTHING if roll == 5 else strategy)


def plans(entries):
    ids = [entry.id for entry in entries]
    parts = [
        {"id": entry.id, "text": clause} for entry in entries for clause in CLAUSES if clause in entry.text
    ]
    word, words, an_id = mostly(ODD_TEXT), mostly(st.lists(ODD_TEXT, max_size=3)), mostly(st.sampled_from(ids))
    slug = mostly(st.sampled_from(["heating", "nas", "health", "暖气"]))
    replaces = mostly(st.sampled_from(parts) | st.fixed_dictionaries({"id": an_id, "text": word}))
    fields = {"cues": words, "until": word, "rule": ANYTHING, "text": word}
    entry = st.fixed_dictionaries({"id": an_id, "domain": slug, "replaces": replaces}, optional=fields)
    domain = st.fixed_dictionaries(
        {"slug": slug}, optional={"title": word, "keywords": words, "private": ANYTHING}
    )
    return st.fixed_dictionaries(
        {
            "domains": mostly(st.lists(mostly(domain), min_size=1, max_size=4)),
            "entries": mostly(st.lists(mostly(entry), min_size=3, max_size=9)),
        }
    )


def tree_of_notes(root):
    home = Home(root)
    home.grid.init("en")
    home.grid.add_domain("nas", ["NAS"])
    home.grid.add_domain("health", ["knee"], private=True)
    for path, notes in NOTES.items():
        home.append(path, "\n## History\n### 2026-01-01\n" + "".join(f"- {note}\n" for note in notes))
    return home


def domain_text(home):
    files = (home / "knowledge/domains").glob("*.md")
    return "".join(file.read_text("utf-8") for file in files if file.stem != "memory-grid")


@settings(max_examples=80)
@given(st.data())
def test_no_plan_loses_rewords_or_exposes_anything_and_one_undo_takes_it_back(data):
    with tempfile.TemporaryDirectory() as scratch:
        home = tree_of_notes(f"{scratch}/a/b/home")
        before, around = home.files(), Home(scratch)
        plan = data.draw(plans(home.grid.tidy_task().entries))
        outcome = home.grid.tidy(json.dumps(plan))
        lines = re.findall(r"^(?:- |  Later \(2026-01-01\): )(.*)", domain_text(home).replace("~~", ""), re.M)
        held = [re.sub(r" <!-- grid: .*", "", line) for line in lines]
        assert sorted(held) == sorted(note for notes in NOTES.values() for note in notes)
        assert home.grid.domain("health").private
        assert NOTES[HEALTH][0] in home.read(HEALTH)
        assert "Zumba" in home.read(HEALTH) + home.read(INBOX)
        assert "Ventolin" not in home.read(SOUL)
        assert [path for path in around.files() if not path.startswith("a/b/home/")] == []
        if outcome.changed:
            home.grid.undo()
        assert home.files() == before


@pytest.mark.parametrize("listed", ["CLIENTS", "clients."])
def test_new_domain_is_found_however_its_slug_was_spelt(home, listed):
    home.grid.remember("The day rate is 900.")
    answer(home, "day rate", domains=[{"slug": listed, "keywords": ["Northwind"]}], domain="clients")
    assert "day rate" in home.read("knowledge/domains/clients.md")
