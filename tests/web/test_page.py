"""What the page's server and the saved file give and take, with no browser."""

import http.client
import json

import pytest

from hermes_grid import GridError
from hermes_grid.edits import note_edits
from hermes_grid.edits.note_edits import Seen, Wanted
from hermes_grid.web.actions import apply_edit
from hermes_grid.web.parts import saved_parts, served_part
from tests.browser import saved, serving
from tests.homes import INBOX, INDEX, MEMORY, NAS, SOUL, Home

PASSWORDS = ("Xk7pQ92mZr4Lw", "sesameseed", "sk-abcdefghij0123456789klmnop")


def request(url, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(url.split("/")[2])
    connection.request(method, path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_other_hosts_are_refused_and_no_file_is_served(home):
    with serving(home) as url:
        assert request(url, "GET", "/", Host="example.invalid")[0] == 403
        assert request(url, "POST", "/part", "{}", Origin="http://example.invalid")[0] == 403
        assert request(url, "GET", "/../SOUL.md")[0] == 404
        assert request(url, "POST", "/part", "[", **{"X-Grid-Token": url.partition("token=")[2]})[0] == 400


@pytest.mark.parametrize("flags", [[], ["--edit"]])
def test_reading_needs_the_token(home, flags):
    with serving(home, *flags) as url:
        for path, body in (
            ("/part", '{"part": "try", "message": "NAS"}'),
            ("/part", '{"part": "search", "q": "permissions"}'),
        ):
            given = ({}, {"X-Grid-Token": "guess"}, {"X-Grid-Token": url.partition("token=")[2]})
            answers = [request(url, "POST", path, body, **headers)[1] for headers in given]
            assert ["Snapshot" in answer for answer in answers] == [False, False, True]


@pytest.mark.parametrize(
    ("flags", "has_token", "origin", "status"),
    [
        (["--edit"], True, "own", 200),
        (["--edit"], False, "own", 403),
        (["--edit"], True, "http://example.invalid", 403),
        (["--edit"], True, None, 403),
        ([], False, "own", 403),
    ],
)
def test_a_write_needs_the_token_and_the_origin(home, flags, has_token, origin, status):
    with serving(home, *flags) as url:
        address, _, token = url.partition("#token=")
        headers = {"X-Grid-Token": token * has_token}
        if origin:
            headers["Origin"] = address.rstrip("/") if origin == "own" else origin
        body = json.dumps({"action": "add", "domain": "nas", "text": "Planted."})
        assert request(url, "POST", "/edit", body, **headers)[0] == status
    assert ("Planted" in home.read(NAS)) == (status == 200)


def test_the_token_is_not_in_the_page(home):
    with serving(home, "--edit") as url:
        assert url.partition("#token=")[2] not in request(url, "GET", "/")[1]


def test_no_part_shows_a_credential(home):
    home.grid.checkpoint("nas", "x", f"log in with password: {PASSWORDS[0]}")
    home.grid.remember(f"NAS password: {PASSWORDS[1]}")
    home.grid.remember(f"The NAS calls out to the service with {PASSWORDS[2]}")
    home.grid.forget("NAS password")
    home.grid.undo()
    asked = {"path": NAS, "q": "NAS password", "message": "the NAS password service"}
    parts = ("summary", "file", "search", "demoted", "try", "changes", "health", "graph", "guest", "questions")
    with serving(home) as url:
        token = {"X-Grid-Token": url.partition("token=")[2]}
        answers = [
            request(url, "POST", "/part", json.dumps(asked | {"part": part}), **token)[1] for part in parts
        ]
    shown = "".join(answers) + saved(home, "--private").read_text("utf-8")
    assert "log in with password: ••••••" in shown
    assert [password for password in PASSWORDS if password in shown] == []


def test_the_saved_file_has_no_path_of_this_machine(home):
    home.grid.checkpoint("nas", "x", "y", paths=[str(home / "plan.txt")])
    assert str(home.root.parent) not in saved(home).read_text("utf-8")


@pytest.mark.parametrize("is_asked", [False, True])
def test_the_saved_file_leaves_out_what_is_private_unless_asked(home, tmp_path, is_asked):
    home.grid.add_domain(
        "art", ["knee"], rules=["Physio on Fridays."], private=True, projects=["rehab"], skills=["yoga"]
    )
    home.grid.checkpoint("art", "Scanned", "Collect results")
    home.write("knowledge/domains/art.sync-conflict-1.md", home.read("knowledge/domains/art.md"))
    home.write(MEMORY, "The knee clicks.")
    Home(tmp_path / "vault").write("Diary.md", "Dear diary.")
    home.grid.link(tmp_path / "vault")
    page = saved(home, *["--private"] * is_asked).read_text("utf-8")
    private = (
        "Physio",
        "knee",
        "art.md",
        "Collect results",
        "rehab",
        "yoga",
        "sync-conflict",
        "clicks.",
        "Dear diary",
    )
    assert {text: text in page for text in private} == dict.fromkeys(private, is_asked)


def test_the_saved_file_reports_public_faults_and_no_false_ones(home):
    home.grid.add_domain("art", ["paint"], rules=["Oils."], private=True)
    home.append(NAS, "- See [[party-list]] and [[art]].\n")
    findings = home.grid.run(saved_parts, with_private=False)["health"]["findings"]
    assert [finding["message"].split()[0] for finding in findings] == ['"[[party-list]]"']


def test_a_duplicate_quotes_both_entries(home):
    twins = ["Backups go to the spare disk nightly.", "Nightly backups go to the spare disk."]
    home.append(NAS, "".join(f"- {text}\n" for text in twins))
    (finding,) = home.grid.run(served_part, "health", {})["findings"]
    assert [note["text"] for note in finding["notes"]] == twins[::-1]


def seen(home, path, words):
    note = next(
        note for note in home.grid.run(served_part, "file", {"path": path})["notes"] if words in note["text"]
    )
    return Seen(path, note["id"], note["text"], note["line"])


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("knowledge/wiki/a.md", "## Steps\n1. Boil it.\n2. Stir it.\n", "Boil it.", "Simmer it."),
        (
            "knowledge/wiki/a.md",
            "| Part | Price |\n|---|---|\n| Fan | 12 |\n| Disk | 80 |\n",
            "| Fan | 12 |",
            "| Fan | 15 |",
        ),
        (MEMORY, "Tea is at four.\n§\nThe van is grey.", "Tea is at four.", "Tea is at five."),
        (SOUL, "- Be brief.\n- Be kind.\n", "Be brief.", "Be thorough."),
    ],
)
def test_a_correction_stays_in_its_place_and_keeps_the_old_text(home, path, text, old, new):
    home.write(path, text)
    home.grid.run(note_edits.save, seen(home, path, old), Wanted(new))
    assert home.read(path).startswith(text.replace(old, new))
    assert [hit.superseded for hit in home.grid.search(old, all=True) if hit.text == old] == [True]


def test_of_equal_notes_under_two_headings_only_the_one_meant_goes(home):
    home.append(NAS, "\n## Ann\n- Is nine.\n## Tom\n- Is nine.\n")
    home.grid.run(note_edits.forget, seen(home, NAS, "Is nine"))
    assert home.context("NAS").endswith("Tom:\n- Is nine.\n[/memory-grid]")


def test_a_private_note_is_neither_pinned_nor_exposed_by_a_move(home):
    home.grid.add_domain("clinic", ["knee"], rules=["Physio on Fridays."], private=True)
    grid, note = home.grid, seen(home, "knowledge/domains/clinic.md", "Physio")
    with pytest.raises(GridError, match="private"):
        grid.run(note_edits.save, note, Wanted(note.text, is_pinned=True))
    grid.set_domain("nas", shared=True)
    grid.run(note_edits.save, note, Wanted(note.text, path=NAS))
    guests = grid.route("NAS", shared=True).context
    assert ["Snapshot" in guests, "Physio" in guests] == [True, False]


def test_making_a_note_private_takes_its_earlier_versions_along(home):
    home.grid.set_domain("nas", shared=True)
    home.grid.remember("Dose is 5 mg.", domain="nas")
    home.grid.run(note_edits.save, seen(home, NAS, "5 mg"), Wanted("Dose is 10 mg."))
    home.grid.run(note_edits.save, seen(home, NAS, "10 mg"), Wanted("Dose is 10 mg.", is_private=True))
    back = home.grid.run(note_edits.bring_back, seen(home, NAS, "5 mg"))
    assert back.notes[-1] == "The note that replaced it is in use too: Dose is 10 mg."
    assert "Dose" not in home.grid.route("NAS", shared=True).context


def test_a_note_keeps_its_topic_when_it_is_brought_back_or_pinned(home):
    home.grid.remember("Swims on Mondays.", domain="nas", section="Tom")
    home.grid.run(note_edits.forget, seen(home, NAS, "Swims"))
    home.grid.run(note_edits.bring_back, seen(home, NAS, "Swims"))
    assert "## Tom\n- Swims" in home.read(NAS)
    home.grid.run(note_edits.save, seen(home, NAS, "Swims"), Wanted("Swims on Mondays.", is_pinned=True))
    assert home.hot() == ["📌 Tom: Swims on Mondays."]


def test_a_correction_says_what_was_saved(home):
    home.grid.remember("Six plants.", domain="nas")
    done = home.grid.run(note_edits.save, seen(home, NAS, "Six"), Wanted("Eight plants."))
    assert done.notes[0] == "Saved: Eight plants.\nBefore: Six plants."


def test_an_undo_that_later_changes_forbid_names_no_archive(home):
    saved_first = home.grid.remember("Six plants.", domain="nas")
    home.grid.run(note_edits.save, seen(home, NAS, "Six"), Wanted("Eight plants."))
    with pytest.raises(GridError, match=r"^Later changes build on this one"):
        apply_edit(home.grid, {"action": "undo", "change": saved_first.id})


def test_the_page_sends_nobody_to_a_terminal(home):
    def add(text):
        return " ".join(apply_edit(home.grid, {"action": "add", "domain": NAS, "text": text})["notes"])

    add("The NAS fan is a Noctua.")
    said = [add("The NAS fan is an Arctic."), add(f"The NAS password is {PASSWORDS[0]}")]
    assert ["older notes" in said[0], "erase it" in said[1], "hermes-grid" in "".join(said)] == [
        True,
        True,
        False,
    ]


def test_correcting_a_masked_note_keeps_its_password(home):
    home.grid.remember(f"The NAS password is {PASSWORDS[0]} until May")
    note = seen(home, NAS, "password")
    home.grid.run(note_edits.save, note, Wanted(note.text.replace("May", "June")))
    assert f"The NAS password is {PASSWORDS[0]} until June" in home.read(NAS)


@pytest.mark.parametrize(
    "edit",
    [
        lambda grid, note: grid.run(note_edits.forget, note),
        lambda grid, note: grid.run(note_edits.save, note, Wanted(note.text.replace("Bank", "Shop"))),
        lambda grid, note: grid.run(note_edits.save, note, Wanted(note.text, path=INBOX)),
    ],
)
def test_an_edit_does_not_quote_a_password_that_only_its_column_betrays(home, edit):
    home.append(NAS, "\n| Site | Password |\n|---|---|\n| Bank | Hunt3r2xy |\n")
    said = " ".join(edit(home.grid, seen(home, NAS, "Bank")).notes)
    assert "| Bank | •••••• |" in said
    assert "Hunt3r" not in said


def test_the_saved_file_has_no_checkpoint_that_speaks_of_a_private_subject(home, tmp_path):
    home.grid.add_domain("clinic", ["knee"], private=True)
    home.grid.checkpoint("nas", "Cabled", "Ask the physio about my knee")
    home.cli("view", "--output", tmp_path / "page.html", check=True)
    assert "physio" not in (tmp_path / "page.html").read_text("utf-8")


def test_saving_the_masks_in_place_of_several_passwords_is_refused(home):
    home.grid.remember(f"The NAS password is {PASSWORDS[0]} and its PIN is 482913")
    note = seen(home, NAS, "password")
    with pytest.raises(GridError, match="dots"):
        home.grid.run(note_edits.save, note, Wanted(f"{note.text} now"))


@pytest.mark.parametrize(
    ("text", "password"),
    [
        ("- Alarm password: Ab1,cdEf;99", "cdEf"),
        ("- Garage password: Summer.2024", "Summer"),
        ("- Shed password: $ecret99x", "ecret99x"),
        ("- Safe password: Ilove_your_dog7", "dog7"),
        ("- Password:\n  - Rout3rPw99", "Rout3r"),
        ("| Wifi password | Tulip2291x |", "Tulip"),
        ("| Site | User | Password |\n|---|---|---|\n| Bank | ann | Hunt3r2xy |", "Hunt3r"),
        ("| 网站 | 密码 |\n|---|---|\n| 银行 | Hunt3r2xy |", "Hunt3r"),
    ],
)
def test_a_password_is_masked_and_reported_however_it_is_written(home, text, password):
    home.append(NAS, f"\n{text}\n")
    grid = home.grid
    assert password not in json.dumps(
        [grid.run(saved_parts, with_private=True), grid.run(served_part, "try", {"message": "NAS"})]
    )
    assert home.rules() == ["credential"]


def test_a_finding_in_the_saved_file_quotes_no_private_note(home):
    ours, theirs, link = (
        f"- {text} <!-- grid: private -->" for text in ("Earns 52000 now", "Earns 58000 now", "[[Lawyer]]")
    )
    home.append(NAS, f"{link}\n<<<<<<< a\n{ours}\n=======\n{theirs}\n>>>>>>> b\n")
    page = saved(home).read_text("utf-8")
    assert [text for text in ("merge-markers", "52000", "Lawyer") if text in page] == ["merge-markers"]


def test_a_key_is_masked_before_a_message_cuts_it_short(home):
    home.grid.remember(f"The NAS calls out to that other service with the key {PASSWORDS[2]}")
    assert "sk-abc" not in json.dumps(home.grid.run(served_part, "changes", {}))


@pytest.mark.parametrize(("path", "wanted"), [(NAS, {"is_pinned": True}), (SOUL, {})])
def test_a_password_is_kept_from_what_is_always_sent(home, path, wanted):
    home.append(path, "\n- Be brief.\n")
    before = home.files()
    with pytest.raises(GridError, match="password"):
        home.grid.run(note_edits.save, seen(home, path, "Be brief"), Wanted(f"Use {PASSWORDS[2]}", **wanted))
    assert home.files() == before


def test_a_private_note_that_is_moved_onto_an_equal_one_keeps_its_marks(home):
    home.grid.remember("It was dear.", domain="nas")
    home.grid.remember("It was dear.", domain="inbox", private=True, cues=["price"])
    home.grid.run(
        note_edits.save, seen(home, INBOX, "dear"), Wanted("It was dear.", "price", is_private=True, path=NAS)
    )
    assert "cues: price; private" in home.read(NAS)


def test_a_core_rule_that_is_made_private_leaves_the_index(home):
    note = seen(home, NAS, "Snapshot")
    home.grid.run(note_edits.save, note, Wanted(note.text, is_private=True))
    assert "Snapshot" not in home.read(INDEX)


def test_a_word_for_word_copy_in_another_subject_is_reported(home):
    home.grid.add_domain("van", ["van"])
    for path, day in ((NAS, "2026-01-02"), ("knowledge/domains/van.md", "2026-03-04")):
        home.append(path, f"\n## History\n### {day}\n- The spare fuses lie in the blue tin.\n")
    assert [finding["rule"] for finding in home.grid.run(served_part, "health", {})["findings"]] == [
        "near-duplicate"
    ]
