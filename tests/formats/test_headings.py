"""All that heads an entry goes where it goes, and counts in filing and matching."""

import pytest

from tests.homes import INBOX, MEMORY, NAS, edit_as_hermes, facts

FILLER = "\n## Other\n" + "".join(f"- {fact}\n" for fact in facts(26))
ALLERGY = "Allergic to peanuts"
FORMS = {
    "heading": "## {}\n- {}\n",
    "nested": "## {}\n### Food\n- {}\n",
    "label": "{}:\n- {}\n",
    "bold": "**{}**\n\n- {}\n\n",
    "underlined": "{}\n-----\n- {}\n\n",
    "table": "| {} |\n|---|\n| {} |\n\n",
}


def line_with(text, words):
    return next(line for line in text.splitlines() if words in line)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_equal_notes_under_two_names_stay_two_facts(home, form):
    home.write(MEMORY, form.format("Alice", ALLERGY) + form.format("Bob", ALLERGY) + FILLER)
    home.grid.demote()
    lines = [line for line in home.context("who has a peanuts allergy?").splitlines() if ALLERGY in line]
    assert sorted("Alice" in line for line in lines) == [False, True]
    assert sorted("Bob" in line for line in lines) == [False, True]


def test_outer_heading_goes_along(home):
    text = "## Production\n### Database\n- Host is db1\n## Staging\n### Database\n- Host is db9, safe to wipe\n"
    home.write(MEMORY, text + FILLER)
    home.grid.demote()
    assert "Staging · Database" in line_with(home.context("which host is safe to wipe"), "db9")


def test_removing_one_persons_fact_leaves_the_others(home):
    home.write(MEMORY, f"## Alice\n- {ALLERGY}\n{FILLER}## Bob\n- {ALLERGY}\n")
    home.grid.demote()
    home.grid.memory_remove(ALLERGY)
    assert "Alice" in line_with(home.context("allergic to peanuts?"), ALLERGY)
    assert sorted(hit.superseded for hit in home.grid.search("peanuts", all=True)) == [False, True]


def test_fact_with_no_heading_is_not_taken_for_someone_elses(home):
    home.write(INBOX, f"## Alice\n- {ALLERGY}\n")
    home.grid.remember(ALLERGY)
    home.grid.forget(ALLERGY)
    assert "Alice" in line_with(home.context("allergic to peanuts?"), ALLERGY)


def test_heading_above_a_section_counts(home):
    home.write(INBOX, "# Inbox\n## Staging\n### Lessons\n- It is safe to wipe.\n")
    home.grid.remember("The kettle must be descaled.", kind="lesson")
    assert "Staging" in line_with(home.context("is it safe to wipe?"), "safe to wipe")
    assert "Staging" not in line_with(home.context("kettle"), "descaled")


def test_note_that_we_add_does_not_join_a_labelled_list(home):
    home.append(NAS, "\nAt the office:\n- Use the VPN.\n")
    home.grid.remember("Check the fans.", domain="nas", kind="rule")
    assert "office" not in line_with(home.context("fans"), "Check the fans")


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_heading_files_an_entry_and_goes_with_it(home, form):
    home.write(INBOX, "# Inbox\n" + form.format("Alice", ALLERGY))
    home.grid.add_domain("family", ["Alice"], from_inbox=True)
    assert ALLERGY not in home.read(INBOX)
    assert "Alice" in line_with(home.context("peanuts"), ALLERGY)


def test_header_row_explains_a_row_that_comes_back_alone(home):
    home.write(INBOX, "| Medicine | Most in a day |\n|---|---|\n| Zolmex | 2 |\n| Tavrin | 6 |\n")
    assert "Most in a day" in line_with(home.context("Zolmex"), "Zolmex")


@pytest.mark.parametrize(
    "bring_back",
    [
        lambda home: home.grid.memory_restore("peanuts"),
        lambda home: home.grid.memory_replace("peanuts", "Allergic to peanuts and sesame"),
        lambda home: edit_as_hermes(home, "peanuts", "Allergic to peanuts and sesame"),
    ],
)
def test_entry_that_is_restored_or_replaced_keeps_its_heading(home, bring_back):
    home.write(MEMORY, f"## Alice\n- {ALLERGY}\n{FILLER}")
    home.grid.demote()
    bring_back(home)
    assert "Alice" in line_with(home.read(MEMORY) + home.context("peanuts"), "peanuts")


@pytest.mark.parametrize("heading", ["Memory", "User", "记忆"])
def test_heading_that_is_called_like_the_file_goes_along(home, heading):
    home.write(MEMORY, f"# Memory\n## Laptop\n### {heading}\n- It is soldered\n{FILLER}")
    home.grid.demote()
    assert f"- Laptop · {heading}: It is soldered" in home.context("is it soldered?")


@pytest.mark.parametrize("name", ["C#", "_drafts", "*.log"])
def test_symbols_of_a_label_go_along(home, name):
    home.write(MEMORY, f"{name}:\n- It is safe to wipe\n{FILLER}")
    home.grid.demote()
    assert name in line_with(home.context("is it safe to wipe?"), "safe to wipe")
