"""`import` of lists, exports and other tools' folders."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_grid import Grid, GridError
from hermes_grid.formats.notes import Notes
from hermes_grid.store.caller import Caller
from tests.homes import INBOX, NAS, Home, facts

FACTS = ["Keeps two hens called Pip and Dot.", "喝咖啡不加糖。", "1.5 litres is what the kettle holds."]


@pytest.fixture
def source(tmp_path):
    return Home(tmp_path / "elsewhere")


def imported(home, source, content, name="list.txt", **options):
    source.write(name, content)
    return home.grid.import_notes(source / name, **options)


def inbox(home):
    return Notes(home.read(INBOX)).entries


def stated(home):
    return [entry.in_full for entry in inbox(home)]


def each(form):
    return "".join(form.format(number, fact) for number, fact in enumerate(FACTS, 1))


PLAIN, AS_JSON = each("{1}\n"), json.dumps(FACTS, ensure_ascii=False, indent=1)
MESSY = {
    "plain": PLAIN,
    "no last line end": PLAIN.strip(),
    "CRLF": each("{1}\r\n"),
    "CR": each("{1}\r"),
    "BOM": "\ufeff" + PLAIN,
    "UTF-16": PLAIN.encode("utf-16"),
    "blank lines": "\n\n" + each("{1}\n\n\n"),
    "spaces": each("    {1}  \n"),
    "title": "Saved memories\n" + PLAIN,
    "Chinese title": "ChatGPT 的记忆\n\n" + PLAIN,
    "heading": "# My memories\n\n" + each("- {1}\n"),
    "underlined": "Memories\n========\n" + PLAIN,
    "dated title": "Exported on 2026-03-01:\n" + each("* {1}\n"),
    "fenced": f"Here is everything I know about you:\n```text\n{PLAIN}```\n",
    "separators": "\n§\n".join(FACTS),
    "padded numbers": f" 9. {FACTS[0]}\n10. {FACTS[1]}\n11. {FACTS[2]}",
    **{
        lead: each(lead + "{1}\n") for lead in ("{0}. ", "{0}) ", "({0}) ", "{0}、", "{0}: ", "[{0}] ", "{0}\t")
    },
    **{lead: each(lead + "{1}\n") for lead in ("- ", "• ", "•", "– ", "  * ", "§ ")},
    "JSON": AS_JSON,
    "JSON with a BOM and CRLF": "\ufeff" + AS_JSON.replace("\n", "\r\n"),
    "JSON under a title": "My memories\n\n" + AS_JSON,
    "JSON in a fence": f"```json\n{AS_JSON}\n```",
    "JSON Lines": "\n\n".join(json.dumps({"memory": fact}) for fact in FACTS),
    "wrapped JSON": json.dumps({"count": 3, "data": {"memories": [{"content": fact} for fact in FACTS]}}),
}


@pytest.mark.parametrize("form", MESSY)
def test_every_form_of_a_list_gives_the_same_entries(home, source, form):
    imported(home, source, MESSY[form])
    assert stated(home) == FACTS


def test_a_line_taken_for_a_title_is_named(home, source):
    assert imported(home, source, MESSY["title"]).notes[-1] == "Left out as titles: list.txt:1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("likes tea\nhas a good memory\n", ["likes tea", "has a good memory"]),
        ("Has a good memory\nLikes tea\n", ["Has a good memory", "Likes tea"]),
        ("2019: moved house\n2021: got a dog\n", ["2019: moved house", "2021: got a dog"]),
        ("The van\n- It is grey.\n", ["The van: It is grey."]),
        ("## Anna\n- Is 9.\n## Tom\n- Is 9.\n", ["Tom: Is 9.", "Anna: Is 9."]),
        ("- Family:\n  - Anna is 9.\n  - Tom is 4.\n", ["Family: Anna is 9.", "Family: Tom is 4."]),
        ("Is 40.\nFamily:\nAnna is 9.\n", ["Is 40.", "Family: Anna is 9."]),
        (
            '[{"conversations_memory": "**Work**\\n\\nA nurse.\\n\\nOn nights."}]',
            ["Work: A nurse.", "Work: On nights."],
        ),
        (
            "The spare key to the shed has been kept since last winter by\nOdile next door.\n",
            ["The spare key to the shed has been kept since last winter by\nOdile next door."],
        ),
        ("Use %%time in Jupyter.\nIs 40.\n", ["Use %%time in Jupyter.", "Is 40."]),
        ("Allergic to penicillin\n\nIs 40\nHas a dog\n", ["Allergic to penicillin", "Is 40", "Has a dog"]),
        ("用户对花生过敏\n- 住在杭州\n", ["用户对花生过敏\n- 住在杭州"]),
        ("- **Name:**\n- **Town:** Leeds\n", ["**Town:** Leeds"]),
        ("# Build\n- Run:\n  ```\n  1. make\n  ```\n", ["Build: Run:\n```\n1. make\n```"]),
        (
            "The spare key to the shed hangs behind the door of the\nkitchen, on a red string.\n",
            ["The spare key to the shed hangs behind the door of the\nkitchen, on a red string."],
        ),
    ],
)
def test_one_fact_an_entry(home, source, text, expected):
    imported(home, source, text)
    assert stated(home) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. [2025-05-02]. Keeps hens.", ("2025-05-02", "Keeps hens.")),
        ("[2025-05-02] - Keeps hens.", ("2025-05-02", "Keeps hens.")),
        ("[unknown] - Keeps hens.", ("", "Keeps hens.")),
        ("2025年5月2日：养了鸡。", ("2025-05-02", "养了鸡。")),
        ("## 2025-05-02\nKeeps hens.", ("2025-05-02", "Keeps hens.")),
        ("2099-05-02: The lease ends.", ("", "2099-05-02: The lease ends.")),
        ("Keeps hens.", ("", "Keeps hens.")),
        (
            '{"results": [{"memory": "Hens", "created_at": "2025-05-02T10:00:00-07:00"}]}',
            ("2025-05-02", "Hens"),
        ),
        ('[{"content": "Hens", "created_at": 1746187200}]', ("2025-05-02", "Hens")),
    ],
)
def test_dates_come_from_the_source_alone(home, source, text, expected):
    imported(home, source, text)
    assert [(entry.date, entry.text) for entry in inbox(home)] == [expected]


def test_several_users_of_one_store_stay_apart(home, source):
    imported(home, source, json.dumps([{"memory": "Is vegan", "user_id": user} for user in ("ann", "tom")]))
    assert sorted(stated(home)) == ["ann: Is vegan", "tom: Is vegan"]


def test_a_knowledge_graph_gives_observations_and_relations(home, source):
    graph = [
        {"type": "entity", "name": "Ann", "entityType": "person", "observations": ["Speaks Dutch"]},
        {"type": "relation", "from": "Ann", "to": "Ferry Timber", "relationType": "works_at"},
    ]
    imported(home, source, "\n".join(map(json.dumps, graph)), "memory.jsonl")
    assert sorted(stated(home)) == ["Ann works at Ferry Timber", "Ann: Speaks Dutch"]


@pytest.mark.parametrize("wrap", [lambda record: record, lambda record: {"payload": record}])
def test_what_the_source_had_deleted_does_not_load(home, source, wrap):
    imported(home, source, json.dumps([wrap({"content": "Drives a Skoda", "state": "deleted"})]))
    assert [entry.is_superseded for entry in inbox(home)] == [True]


def test_a_wrapped_record_keeps_its_last_day(home, source):
    imported(home, source, json.dumps([{"payload": {"data": "Is in Oslo", "expiration_date": "2099-05-01"}}]))
    assert [entry.marks.until for entry in inbox(home)] == ["2099-05-01"]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"conversations_memory": "Is 40.", "memory_files": [{"content": "Has hens."}]}, "Has hens."),
        ({"name": "Ann", "observations": ["Is 40.", {"content": "Has hens."}]}, "Ann: Has hens."),
    ],
)
def test_objects_beside_a_tool_s_own_strings_are_read(home, source, record, expected):
    imported(home, source, json.dumps([record]))
    assert expected in stated(home)


@pytest.mark.parametrize(
    ("record", "place"),
    [
        ({"conversations_memory": "Is 40.", "memory_files": [{"id": 7}]}, "[1].memory_files[1]"),
        ({"name": "Ann", "observations": ["Is 40.", {"id": 7}]}, "Ann.observations[2]"),
    ],
)
def test_objects_beside_a_tool_s_own_strings_are_named_if_they_hold_no_text(home, source, record, place):
    assert imported(home, source, json.dumps([record])).notes[-1].endswith(place)


def test_an_object_without_text_is_named(home, source):
    notes = imported(home, source, json.dumps({"results": [{"memory": "Hens"}, {"id": 7}]})).notes
    assert notes[-1].endswith("results[2]")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[\n"Hens",\n]', r"a\.json:3: this is not whole JSON"),
        ("a.json", '[{"title": "Chat", "mapping": {}}]', "whole conversations"),
        ("a.json", '{"a": 1}', "no facts were found"),
        ("a.txt", "\n", "no facts were found"),
        ("a.csv", "a,b\n", "only text, markdown and JSON"),
        ("a.md", "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "merge was left unfinished"),
    ],
)
def test_what_cannot_be_imported_is_refused_with_its_cause(home, source, name, content, cause):
    with pytest.raises(GridError, match=cause):
        imported(home, source, content, name)


@pytest.mark.parametrize(
    "content",
    [
        "Keeps hens.\n\nThe router password is Tr0ub4dor\n",
        "| Site | Password |\n|---|---|\n| Bank | Tr0ub4dor |\n\nKeeps hens.\n",
        '[\n"Keeps hens.",\n"The router password is Tr0ub4dor"\n]',
    ],
)
def test_a_credential_is_left_out_and_named_by_line(home, source, content):
    notes = imported(home, source, content).notes
    assert any(note.endswith("secrets/: list.txt:3") for note in notes)
    assert "Tr0ub4dor" not in home.everything() + "".join(notes)


def test_facts_go_where_their_keywords_point_and_not_to_strangers(home, source):
    imported(home, source, "The NAS has four disks.\n")
    assert "four disks" in home.context("my NAS")
    assert "four disks" not in home.grid.route("my NAS", shared=True).context


def test_a_named_domain_takes_them_all(home, source):
    assert imported(home, source, PLAIN, domain="nas").changed == [str(home / NAS)]


def test_an_imported_fact_comes_back(home, source):
    imported(home, source, PLAIN)
    assert "Pip and Dot" in home.context("What are my hens called?")


def test_a_dry_run_changes_nothing(home, source):
    source.write("list.txt", PLAIN)
    before = home.files()
    assert "Imported 3 notes" in Grid(home.root, dry_run=True).import_notes(source / "list.txt").notes[0]
    assert home.files() == before


def test_one_undo_takes_a_large_import_back(home, source):
    before = home.files()
    imported(home, source, "\n".join(f"{n}. {fact}" for n, fact in enumerate(facts(1200), 1)))
    assert stated(home) == facts(1200)
    home.grid.undo()
    assert home.files() == before


def test_progress_runs_to_the_end(home, source):
    source.write("list.txt", "\n".join(facts(600)))
    seen = []
    Grid(home.root, Caller(on_progress=lambda *step: seen.append(step))).import_notes(source / "list.txt")
    assert seen == [(250, 600), (500, 600), (600, 600)]


@pytest.mark.parametrize("again", [PLAIN, MESSY["JSON"], "# Household\n" + each("- {1}\n")])
def test_a_second_run_adds_nothing(home, source, again):
    imported(home, source, PLAIN)
    assert imported(home, source, again).changed == []


@pytest.mark.parametrize("words", ["a nurse", "Ann is a nurse. She drives a Skoda."])
def test_what_was_corrected_does_not_come_back(home, source, words):
    imported(home, source, "Ann is a nurse. She drives a Skoda.")
    home.grid.remember("Ann has retired.", replaces=words)
    assert imported(home, source, "Ann is a nurse. She drives a Skoda.").changed == []


_PIECES = [
    "# ",
    "## ",
    "- ",
    "  - ",
    "1. ",
    "\n",
    "\n",
    "\n\n",
    "tea",
    "Van <a>",
    "猫",
    "2025-01-02",
    ":",
    "(",
    ")",
]
_PIECES += ["|", "```", "**", "Lessons", "Superseded", " · ", "<!--", "-->", ". ", "§", "%%", "---"]


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))
def test_any_text_is_imported_once(tmp_path_factory, text):
    home, source = Home(tmp_path_factory.mktemp("home")), Home(tmp_path_factory.mktemp("source"))
    imported(home, source, f"Keeps hens.\n\n{text}")
    assert imported(home, source, f"Keeps hens.\n\n{text}").changed == []


def test_a_list_can_be_pasted(home):
    assert "Imported 3 notes from standard input" in home.cli("import", "-", stdin=PLAIN).stdout


def test_remember_suggests_import_for_a_long_list(home):
    assert "hermes-grid import -" in home.cli("remember", "-", stdin="\n".join(facts(9))).stdout


def test_claude_codes_memory_folder(home, source):
    source.write("MEMORY.md", "# Memory Index\n- [Shed](project_shed.md) — plans\n- Works from home.\n")
    source.write(
        "project_shed.md",
        "---\nname: Shed\ndescription: garden building\ntype: project\n---\n"
        "The felt comes from Ferry Timber.\n\n**Why:** they deliver.\n",
    )
    home.grid.import_notes(source.root)
    assert stated(home) == [
        "Works from home.",
        "Shed · garden building: The felt comes from Ferry Timber.\n**Why:** they deliver.",
    ]


def test_of_a_repository_only_the_instructions_are_read(home, source):
    source.write("CLAUDE.md", "# CLAUDE.md\n## Tests\n- Run them with make.\n\n@docs/style.md\n")
    source.write("README.md", "A program.")
    said = "\n".join(home.grid.import_notes(source.root).notes)
    assert stated(home) == ["Tests: Run them with make."]
    assert "README.md" in said
    assert "CLAUDE.md:5 leads to docs/style.md" in said


def test_an_openclaw_workspace_stays_private(home, source):
    source.write("MEMORY.md", "# MEMORY.md - Long-Term Memory\n- The NAS is in the loft.\n")
    source.write("memory/2025-05-02.md", "- Bought felt.\n")
    source.write("SOUL.md", "Be kind.")
    said = "\n".join(home.grid.import_notes(source.root).notes)
    assert [(entry.date, entry.in_full, entry.marks.is_private) for entry in inbox(home)] == [
        ("2025-05-02", "Bought felt.", True)
    ]
    assert "loft" in home.context("the NAS")
    assert "SOUL.md" in said


def test_an_unreadable_file_is_named_and_holds_up_no_other(home, source):
    source.write("a.md", "- Keeps hens.\n")
    source.write("b.json", "[1,")
    source.write("c.png", b"\x89PNG")
    said = "\n".join(home.grid.import_notes(source.root).notes)
    assert all(words in said for words in ("Imported 1 note", "b.json:1", "c.png"))


@pytest.fixture
def other_home(source):
    source.grid.init("en")
    source.fill(["Keeps hens.", "The NAS is in the loft."])
    source.domain("nas", ["NAS"], "## Lessons\n- Label the cables.\n")
    source.domain("clinic", ["dentist"], "- Goes on Mondays.\n- PIN: 4821x\n", "private: true\n")
    source.write("secrets/wifi.txt", "hunter")
    return source


def test_another_home_keeps_its_domains(home, other_home):
    home.grid.import_notes(other_home.root)
    assert home.slugs("the dentist") == ["clinic"]
    assert home.grid.domain("clinic").private
    assert all(words in home.context("the NAS") for words in ("loft", "Label the cables"))
    assert home.rules() == []


def test_another_home_keeps_its_secrets(home, other_home):
    home.grid.import_notes(other_home.root)
    assert not any(word in home.everything() for word in ("hunter", "4821x"))


def test_another_home_is_imported_once(home, other_home):
    home.grid.import_notes(other_home.root)
    assert home.grid.import_notes(other_home.root).changed == []


def test_a_home_is_not_imported_into_itself(home):
    with pytest.raises(GridError, match="the memory itself"):
        home.grid.import_notes(home.root)


def test_a_forgotten_fact_does_not_return_under_a_new_heading(home, source):
    imported(home, source, "Lives in Leeds")
    home.grid.forget("Lives in Leeds")
    assert imported(home, source, "## Home life\n- Lives in Leeds").changed == []


@pytest.mark.parametrize("part", ["MEMORY.md", "memory", "memory/2025-05-02.md"])
def test_a_part_of_an_openclaw_workspace_stays_private_too(home, source, part):
    for name in ("MEMORY.md", "memory/2025-05-02.md"):
        source.write(name, "- The NAS is in the loft.\n")
    home.grid.import_notes(source / part, domain="nas")
    assert Notes(home.read(NAS)).entries[-1].marks.is_private


def test_what_another_home_retired_and_this_one_believes_is_named(home, other_home):
    home.grid.remember("Keeps hens.")
    other_home.grid.forget("Keeps hens")
    assert any("still loading here" in note for note in home.grid.import_notes(other_home.root).notes)


def test_links_between_imported_files_still_lead_somewhere(home, tmp_path):
    source = Home(tmp_path / "memory")
    source.write("tea.md", "Buy it with [[van]], as [[project_shed]] and [[felt]] say.\n")
    source.write("feedback_felt.md", "---\nname: Roofing\n---\nIt tears in frost.\n")
    source.write("van.md", "It takes diesel.\n")
    source.write("project_shed.md", "---\nname: Garden hut\n---\nThe felt comes from Ferry Timber.\n")
    home.grid.import_notes(source.root)
    assert home.rules() == []


def test_the_working_files_of_an_openclaw_agent_are_named_and_not_imported(home, tmp_path):
    source = Home(tmp_path / "workspace")
    source.write("MEMORY.md", "- Keeps hens.\n")
    source.write("memory/job/prompt.txt", "Never write an introduction.\n")
    assert "memory/job/prompt.txt" in " ".join(home.grid.import_notes(source.root).notes)
    assert "introduction" not in home.text()


KEY_LINES = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSj", "AgEAAoIBAQC7VJTUt9Us8cKjMzEfYyjiWA4R4", "Qm9keQ=="]


@pytest.mark.parametrize("kind", ["RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
@pytest.mark.parametrize("gap", ["", "\n", "Version: 2\n\n"])
def test_no_line_of_a_private_key_is_imported(home, source, kind, gap):
    body = "\n".join(KEY_LINES)
    key = f"-----BEGIN {kind}-----\n{gap}{body}\n-----END {kind}-----"
    notes = imported(home, source, f"Keeps hens.\n{key}\nVegan\n").notes
    assert stated(home) == ["Keeps hens.", "Vegan"]
    assert any(note.endswith("secrets/: list.txt:2") for note in notes)


def test_facts_after_a_key_that_was_cut_off_are_imported(home, source):
    imported(home, source, f"Keeps hens.\n-----BEGIN PRIVATE KEY-----\n{KEY_LINES[0]}\nVegan\n")
    assert stated(home) == ["Keeps hens.", "Vegan"]


@pytest.mark.parametrize(
    ("heading", "line", "is_kept"),
    [
        ("Passwords", "Bank: Tr0ub4dor", False),
        ("Passwords\n### Bank", "Login: Tr0ub4dor (since May)", False),
        ("My PINs", "Card: 4821", False),
        ("常用密码", "路由器：abc12345", False),
        ("Passwords", "Manager: 1Password", True),
        ("Passwords", "Changed: 2026-01-02", True),
        ("Passwords", "Kept in: drawer", True),
        ("Parts", "Fan: NF-A12x25", True),
    ],
)
def test_a_heading_may_say_that_values_are_passwords(home, source, heading, line, is_kept):
    imported(home, source, f"- Keeps hens.\n\n## {heading}\n- {line}\n")
    assert (line in home.text()) is is_kept


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"note": "From my phone", "memories": ["Keeps hens"]}, ["From my phone", "Keeps hens"]),
        ({"text": "Is 40", "children": [{"text": "Keeps hens"}]}, ["Is 40", "Keeps hens"]),
        ([{"user_id": "ann", "facts": ["Keeps hens"]}], ["Keeps hens"]),
        ([{"memory": "Keeps hens", "categories": ["animals"]}], ["Keeps hens"]),
        ([{"memory": "Lives in York", "history": [{"memory": "Lives in Leeds"}]}], ["Lives in York"]),
        ([{"memory": "Keeps hens", "source": [{"role": "user", "content": "Hi"}]}], ["Keeps hens"]),
        ([{"key": "birthday", "value": "3 May"}], ["birthday: 3 May"]),
        ([{"key": "8f14e45f-ceea-467f", "value": "Keeps hens"}], ["Keeps hens"]),
    ],
)
def test_json_that_wraps_or_labels_its_facts(home, source, value, expected):
    imported(home, source, json.dumps(value))
    assert stated(home) == expected


def test_a_value_beside_the_list_is_named_unless_it_is_bookkeeping(home, source):
    notes = imported(home, source, json.dumps({"total": 1, "town": "Leeds", "facts": ["Keeps hens"]})).notes
    assert notes[-1].endswith("text: town")


def test_a_domain_that_was_renamed_here_is_not_imported_twice(home, other_home):
    home.grid.import_notes(other_home.root)
    home.grid.rename_domain("clinic", "teeth")
    assert home.grid.import_notes(other_home.root).changed == []


def test_a_new_domain_does_not_bring_back_what_was_forgotten_here(home, other_home):
    home.grid.remember("Goes on Mondays.")
    home.grid.forget("Goes on Mondays.")
    other_home.append("knowledge/domains/clinic.md", "- Has two fillings.\n")
    assert "forgotten here: knowledge/domains/clinic.md:5" in str(home.grid.import_notes(other_home.root).notes)
    assert [words in home.context("the dentist") for words in ("Mondays", "fillings")] == [False, True]


def test_what_another_home_archived_does_not_load_from_a_named_domain(home, other_home):
    other_home.grid.archive_domain("clinic")
    home.grid.import_notes(other_home.root, domain="nas")
    assert "Mondays" not in home.context("NAS on Mondays")
    assert len(home.grid.search("Mondays", all=True)) == 1


def test_a_file_that_was_renamed_is_not_imported_twice(home, source):
    source.write("shed.md", "- Is green.\n")
    source.write("household.md", each("- {1}\n"))
    home.grid.import_notes(source.root)
    (source / "household.md").rename(source / "family.md")
    again = home.grid.import_notes(source.root)
    assert again.changed == []
    assert again.notes[-1].endswith('family.md = "household"')


def test_a_list_that_came_alone_is_known_in_its_folder(home, source):
    imported(home, source, PLAIN, "household.txt")
    source.write("shed.md", "- Is green.\n")
    assert "Imported 1 note " in home.grid.import_notes(source.root).notes[0]


def test_a_new_file_may_say_what_another_says(home, source):
    source.write("shed.md", "- Is green.\n")
    source.write("anna.md", PLAIN)
    home.grid.import_notes(source.root)
    source.write("tom.md", PLAIN)
    assert "Imported 3 notes" in home.grid.import_notes(source.root).notes[0]


def test_a_diary_that_has_grown_adds_the_same_words_on_the_new_day(home, source):
    diary = "## 2025-05-02\n- Wormed the hens.\n"
    imported(home, source, diary)
    for _ in range(2):
        imported(home, source, diary + diary.replace("05-02", "08-02"))
    assert [entry.date for entry in inbox(home)] == ["2025-08-02", "2025-05-02"]


def test_a_list_that_was_exported_again_with_a_new_date_adds_nothing(home, source):
    imported(home, source, "[2025-05-02] Keeps hens.")
    assert imported(home, source, "[2025-08-02] Keeps hens.").changed == []


def test_an_import_that_made_the_inbox_can_be_undone_after_later_notes(home, source):
    number = imported(home, source, PLAIN).id
    home.grid.remember("Bins go on Monday.")
    home.grid.undo(number)
    assert stated(home) == ["Bins go on Monday."]


def test_short_items_under_a_long_heading_do_not_crowd_out_a_rule(home, source):
    moves = "".join(f"- `{number}.md`\n" for number in range(70))
    heading = "Files to move to the new folder next spring, and do not delete any"
    home.grid.remember("Never book a flight before seven.")
    imported(home, source, f"## {heading}\n{moves}")
    assert "before seven" in home.grid.opening().text


def test_a_stock_password_in_code_is_still_left_out(home, source):
    imported(home, source, "- Keeps hens.\n- Log in with `password=admin123`\n")
    assert "admin123" not in home.everything()


def test_two_people_imported_one_after_the_other_may_share_their_facts(home, source):
    imported(home, source, f"# Anna\n{PLAIN}")
    assert "Imported 3 notes" in imported(home, source, f"# Tom\n{PLAIN}").notes[0]


def test_a_domain_that_shares_a_keyword_and_a_note_is_still_its_own(home, other_home):
    home.append(NAS, "- Runs Debian.\n")
    other_home.domain("vps", ["VPS", "NAS"], "- Runs Debian.\n- Wipe it every month.\n")
    home.grid.import_notes(other_home.root)
    assert home.slugs("the VPS") == ["vps"]


def test_what_a_deleted_record_holds_does_not_load(home, source):
    imported(home, source, json.dumps([{"text": "Old plan", "state": "deleted", "children": ["Sell in May"]}]))
    assert [entry.is_superseded for entry in inbox(home)] == [True, True]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda lines: "\n".join(f"- {line}" for line in lines),
        lambda lines: json.dumps([{"conversations_memory": "\n".join(lines)}]),
    ],
)
def test_a_private_key_is_left_out_of_bullets_and_summaries(home, source, wrap):
    imported(
        home, source, wrap(["Is 40.\n", "-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----"])
    )
    assert stated(home) == ["Is 40."]


def test_what_follows_the_end_of_a_key_is_no_part_of_it(home, source):
    imported(home, source, "It must end with -----END PRIVATE KEY-----\n\nVersion: Ubuntu 22.04\n")
    assert "Version: Ubuntu 22.04" in stated(home)
