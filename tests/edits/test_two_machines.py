"""Two machines change one tree, and git or a sync tool brings the changes together."""

import re
import shutil
from datetime import date

import pytest

from hermes_grid.model import Entry
from tests.homes import INBOX, MEMORY, NAS, Home, facts, git, overfill, send

NURSE = "Ann is a nurse. She drives a Skoda. Her cat is Pip."


@pytest.fixture(params=["git", "sync"])
def machines(request, home, tmp_path):
    """Gives a function that runs one edit on each machine, and leaves the conflict in the first."""
    home.grid.remember("The NAS has four disks.")
    home.grid.remember(NURSE, domain="nas")
    home.grid.remember("Keeps two hens.")
    home.append(NAS, "\n## Parts\n- A fan.\n")
    home.fill(["Tea is at four.", "The van is grey."])

    def diverge(here, there):
        base = home.files()
        git(home, "init", "-b", "main"), git(home, "add", "*.md"), git(home, "commit", "-m", "base")
        other = Home(shutil.copytree(home.root, tmp_path / "other"))
        here(home), there(other)
        if request.param == "git":
            for each in (home, other):
                git(each, "add", "*.md"), git(each, "commit", "-m", "edit")
            git(home, "pull", "--no-rebase", other.root)
            return home
        mine = home.files()
        for path, data in other.files().items():
            if path.endswith(".md") and data not in (base.get(path), mine.get(path)):
                is_conflict = mine.get(path) != base.get(path)
                home.write(path.replace(".md", ".sync-conflict-20260101-AB.md") if is_conflict else path, data)
        return home

    return diverge


def remembers(text, **options):
    return lambda home: home.grid.remember(text, **options)


def edits(path, old, new):
    return lambda home: home.write(path, home.read(path).replace(old, new))


def mended(home):
    assert {"merge-markers", "conflict-copy"} & set(home.rules())
    assert home.grid.check(fix=True).findings == []
    return home


BOTH_ADD = remembers("The NAS is in the loft."), remembers("Backups of the NAS run nightly.")


def test_both_additions_are_kept_once(machines):
    context = mended(machines(*BOTH_ADD)).context("NAS")
    assert [context.count(words) for words in ("loft", "nightly", "four disks")] == [1, 1, 1]


def test_markers_never_load(machines):
    context = machines(*BOTH_ADD).context("NAS")
    assert not any(marker in context for marker in ("<<<<", "====", ">>>>"))


def test_the_other_side_can_be_found_until_then(machines):
    assert len(machines(*BOTH_ADD).grid.search("nightly", all=True)) == 1


def test_a_merge_can_be_undone(machines):
    home = machines(*BOTH_ADD)
    before = home.files()
    mended(home).grid.undo()
    assert home.files() == before


@pytest.mark.parametrize("order", [1, -1])
def test_what_one_side_retired_stays_retired(machines, order):
    sides = remembers("The NAS is in the loft."), lambda home: home.grid.forget(NURSE)
    home = mended(machines(*sides[::order]))
    assert [home.context("NAS").count(words) for words in ("Skoda", "nurse", "loft")] == [0, 0, 1]
    assert len(home.grid.search("Skoda", all=True)) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_what_one_side_amended_comes_once_with_its_correction(machines, order):
    sides = remembers("The NAS is in the loft."), remembers("She sold the car.", replaces="a Skoda")
    context = mended(machines(*sides[::order])).context("NAS")
    assert [context.count(words) for words in ("nurse", "~~a Skoda~~", "sold", "loft")] == [1, 1, 1, 1]


@pytest.mark.parametrize("order", [1, -1])
def test_a_hot_entry_that_one_side_amended_leaves_the_hot_file(machines, order):
    sides = lambda h: h.grid.memory_add("Bins go on Monday."), remembers("It was resprayed.", replaces="grey")
    assert mended(machines(*sides[::order])).hot() == ["Tea is at four.", "Bins go on Monday."]


def test_an_earlier_version_comes_through_a_merge(machines):
    home = machines(
        remembers("Bins go on Monday."), lambda h: h.grid.memory_replace("grey", "The van is sold.")
    )
    assert "The van is sold.\n  Earlier version" in mended(home).context("What was grey?")


def test_sections_of_the_users_own_are_kept(machines):
    home = machines(
        lambda h: h.append(NAS, "- A cable.\n"), lambda h: h.append(NAS, "- Screws.\n\n## Shops\n- Ferry.\n")
    )
    assert mended(home).read(NAS).endswith("## Parts\n- A fan.\n- A cable.\n- Screws.\n\n## Shops\n- Ferry.\n")


def test_hot_entries_of_both_are_kept(machines):
    home = mended(
        machines(lambda h: h.grid.memory_add("Bins go on Monday."), lambda h: h.grid.memory_add("喝茶。"))
    )
    assert home.hot() == ["Tea is at four.", "The van is grey.", "Bins go on Monday.", "喝茶。"]


def test_a_hot_entry_that_one_side_corrected_does_not_return(machines):
    home = machines(
        lambda h: h.grid.memory_add("Bins go on Monday."),
        lambda h: h.grid.memory_replace("van is grey", "The van is red."),
    )
    assert mended(home).hot() == ["Tea is at four.", "Bins go on Monday.", "The van is red."]


def test_two_full_hot_files_lose_nothing_and_fit(machines):
    def adds(start):
        return lambda home: [home.grid.memory_add(fact) for fact in facts(30, start)]

    home = mended(machines(adds(0), adds(100)))
    assert {home.text().count(fact) for fact in facts(30) + facts(30, 100)} == {1}


def test_a_note_that_one_side_filed_leaves_the_inbox(machines):
    home = machines(
        remembers("Bins go on Monday."), lambda h: h.grid.add_domain("hens", ["hens"], from_inbox=True)
    )
    assert "two hens" not in mended(home).read(INBOX)


def test_the_generated_lists_name_the_domains_of_both(machines):
    def starts(slug):
        return lambda home: home.grid.add_domain(slug, [slug], rules=[f"Mind the {slug}."])

    soul = mended(machines(starts("van"), starts("shed"))).read("SOUL.md")
    assert [soul.count(f"{slug}.md") for slug in ("van", "shed")] == [1, 1]


@pytest.mark.parametrize(
    ("here", "there", "choice"),
    [
        (
            edits(NAS, "four disks", "five disks"),
            edits(NAS, "four disks", "six disks"),
            "five disks.*six disks",
        ),
        (edits(MEMORY, "grey", "red"), edits(MEMORY, "grey", "blue"), "red.*blue"),
        (edits(NAS, "title: Home", "title: Old"), edits(NAS, "title: Home", "title: New"), r"differ \(title\)"),
    ],
)
def test_an_edit_on_both_sides_is_left_for_the_user_to_choose(machines, here, there, choice):
    home = machines(here, there)
    before = {path: data for path, data in home.files().items() if path.startswith((NAS[:-3], MEMORY[:-3]))}
    assert any(re.search(choice, finding.message) for finding in home.grid.check(fix=True).findings)
    assert before.items() <= home.files().items()


@pytest.mark.parametrize("machines", ["git"], indirect=True)
def test_a_deletion_by_hand_is_not_reversed(machines):
    home = machines(edits(NAS, "- A fan.\n", ""), lambda h: h.append(NAS, "- Screws.\n"))
    assert 'deleted "A fan."' in home.grid.check(fix=True).findings[0].message


def test_a_copy_made_by_hand_is_never_merged(home):
    home.write("knowledge/domains/nas copy.md", home.read(NAS) + "- It was red.\n")
    assert [finding.rule for finding in home.grid.check(fix=True).findings] == ["conflict-copy"]


def test_each_side_may_retire_another_hot_entry(machines):
    def here(home):
        home.grid.memory_add("Has a cat")
        home.grid.memory_remove("Tea is at four")

    home = mended(machines(here, lambda home: home.grid.memory_replace("The van is grey.", "Sold the van")))
    assert home.hot() == ["Has a cat", "Sold the van"]


def test_a_diary_of_the_users_own_keeps_the_same_words_on_two_days(machines):
    def notes(day):
        return lambda home: home.append(NAS, f"\n## {day}\n- Scrubbed the disks.\n")

    home = mended(machines(notes("2026-03-01"), notes("2026-04-01")))
    assert home.read(NAS).count("Scrubbed the disks.") == 2


def test_a_new_inbox_note_stays_though_a_domain_has_its_words_from_another_day(home, machines):
    home.append(NAS, "\n## History\n### 2020-01-01\n- Took the pill.\n")
    mended(machines(remembers("Bins go on Monday."), edits(INBOX, "hens.\n", "hens.\n- Took the pill.\n")))
    assert "Took the pill." in home.read(INBOX)


def test_a_hot_entry_that_was_saved_again_after_its_retirement_stays(home, machines):
    home.append(NAS, "\n## Superseded\n### 2020-01-01\n- Drives a Fiat.\n")
    mended(machines(lambda h: h.grid.memory_add("Drives a Fiat."), lambda h: h.grid.memory_add("Has a cat.")))
    assert "Drives a Fiat." in home.hot()


def test_a_hot_entry_that_was_saved_here_and_corrected_there_does_not_return(home, machines):
    home.grid.memory_add("Drives a Fiat.")
    machines(
        lambda h: h.grid.memory_add("Bins go on Monday."),
        lambda h: h.grid.memory_replace("Drives a Fiat.", "Takes the bus."),
    )
    mended(home)
    assert "Drives a Fiat." not in home.hot()


@pytest.mark.parametrize("machines", ["git"], indirect=True)
@pytest.mark.parametrize("order", [1, -1])
def test_what_one_side_retired_does_not_load_before_the_merge_is_finished(machines, order):
    sides = remembers("The NAS is in the loft."), lambda home: home.grid.forget(NURSE)
    context = machines(*sides[::order]).context("NAS")
    assert [context.count(words) for words in ("Skoda", "nurse", "loft")] == [0, 0, 1]


@pytest.mark.parametrize("machines", ["git"], indirect=True)
def test_a_conflict_inside_a_code_block_is_reported(home, machines):
    home.append(NAS, "\n```\nport = 22\n```\n")
    machines(edits(NAS, "= 22", "= 23"), edits(NAS, "= 22", "= 24"))
    assert "both sides changed this code block" in home.grid.check(fix=True).findings[0].message


def test_notes_that_overflowed_on_one_side_are_not_brought_back(machines):
    def overflows(home):
        edits(NAS, "- The NAS has four disks.\n", "")(home)
        page = f"---\nprivate: true\n---\n# NAS\n## History\n### {date.today()}\n- The NAS has four disks.\n"
        home.write("knowledge/older/nas-1.md", page)
        home.grid.remember("Backups of the NAS run nightly.")

    assert "four disks" not in mended(machines(remembers("The NAS is in the loft."), overflows)).read(NAS)


def test_what_overflowed_from_another_domain_takes_nothing_from_this_one(home, machines):
    home.write("knowledge/older/van-1.md", "---\nprivate: true\n---\n# Van\n- Screws.\n")
    machines(lambda h: h.append(NAS, "- A cable.\n"), lambda h: h.append(NAS, "- Screws.\n"))
    assert "Screws." in mended(home).read(NAS)


def test_the_keywords_of_both_are_kept(machines):
    home = mended(machines(edits(NAS, "[NAS]", "[NAS, RAID]"), edits(NAS, "[NAS]", "[NAS, ZFS]")))
    assert home.grid.domain("nas").keywords == ["NAS", "RAID", "ZFS"]


SOLD = remembers("She sold the car.", replaces="a Skoda")


@pytest.mark.parametrize(
    ("here", "there", "words"),
    [
        (SOLD, remembers("The cat has died.", replaces="Pip"), ["sold", "died"]),
        (SOLD, remembers("Ann has retired.", replaces=NURSE), ["sold", "retired"]),
        (remembers("Ann is a vet.", replaces=NURSE), remembers("Ann sings.", replaces=NURSE), ["vet", "sings"]),
        (SOLD, lambda home: home.grid.forget(NURSE), ["sold"]),
    ],
)
def test_rival_corrections_both_load_until_the_owner_chooses(machines, here, there, words):
    home = machines(here, there)
    [finding] = home.grid.check(fix=True).findings
    assert finding.rule == "rival-corrections"
    assert all(word in finding.message and word in home.context("NAS") for word in words)
    home.grid.forget(re.search(r"note (\w{10})", finding.message)[1])
    assert home.rules() == []


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("header", [{"private": True}, {"shared": False}])
def test_a_domain_that_one_side_closed_stays_closed(home, machines, order, header):
    home.grid.set_domain("nas", shared=True)
    merged = machines(*(lambda h: h.grid.set_domain("nas", **header), BOTH_ADD[0])[::order])
    merged.grid.check(fix=True)
    assert "four disks" not in merged.grid.route("NAS", shared=True).context


@pytest.mark.parametrize("order", [1, -1])
def test_a_password_that_one_side_erased_is_in_no_file(home, machines, order):
    home.grid.memory_add("The router password is Tr0ub4dor")
    merged = machines(*(lambda h: h.grid.forget("Tr0ub4dor", purge=True), overfill)[::order])
    merged.grid.check(fix=True)
    shutil.rmtree(merged / ".git")
    assert "Tr0ub4dor" not in merged.everything()


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize("save", ["remember", "memory_add"])
def test_words_that_were_saved_again_on_the_same_day_stay(home, purge, save):
    getattr(home.grid, save)("Drives a Fiat.")
    home.grid.forget("Drives a Fiat.", purge=purge)
    getattr(home.grid, save)("Drives a Fiat.")
    home.fill([*home.hot(), "Has a cat."] if (home / MEMORY).exists() else ["Has a cat."])
    overfill(home)
    home.grid.check(fix=True)
    assert "Drives a Fiat." in home.context("Which Fiat?")


def test_another_domain_keeps_its_own_note_in_the_same_words(home):
    home.grid.add_domain("vps", ["VPS"])
    for slug in ("nas", "vps"):
        home.grid.remember("The port is 22.", domain=slug)
    home.grid.remember("It is now 2200.", domain="nas", replaces="The port is 22.")
    home.grid.check(fix=True)
    assert "port is 22" in home.context("VPS")


def test_hermes_upholds_a_decision_without_waiting_for_the_weekly_check(home):
    home.grid.remember("The NAS is grey.")
    home.grid.forget("The NAS is grey.")
    send(home, "upkeep")
    home.append(NAS, "\n## Demoted\n- The NAS is grey.\n")
    send(home, "upkeep")
    assert "grey" not in home.context("NAS")


@pytest.mark.parametrize("machines", ["git"], indirect=True)
def test_a_conflict_inside_a_code_block_reaches_the_model_in_words(home, machines):
    home.append(NAS, "\n```\nport = 22\n```\n")
    context = machines(edits(NAS, "= 22", "= 23"), edits(NAS, "= 22", "= 24")).context("NAS")
    assert re.search(r"(?s)One version.*= 23.*The other version.*= 24", context)
    assert "<<<" not in context


ADMIN, ROUTER = "The admin is called boss.", "knowledge/domains/router.md"


def makes_it_private(home):
    home.grid.remember(ADMIN, domain="router")
    home.grid.forget(f"nas/{Entry(ADMIN).id}")
    home.grid.make_private("boss")


def undoes_one_of_two_forgettings(home):
    home.grid.remember(ADMIN, domain="router")
    home.write(ROUTER, home.read(ROUTER).replace(ADMIN, f"{ADMIN} <!-- grid: tidied -->"))
    first = home.grid.forget(f"router/{Entry(ADMIN).id}").id
    home.grid.forget(ADMIN)
    home.grid.undo(first)


def types_it_again(purge):
    def act(home):
        home.grid.forget(ADMIN, purge=purge)
        home.append(ROUTER, f"\n## History\n### {'2020-01-01' if purge else home.today}\n- {ADMIN}\n")

    return act


def imports_it_after_erasing(home):
    home.grid.forget(ADMIN, purge=True)
    other = Home(home.root.parent / "other")
    other.fill(["Has a cat."])
    other.domain("printer", ["router"], f"## Demoted\n### 2020-01-01\n- {ADMIN}\n")
    home.grid.import_notes(other.root)


@pytest.mark.parametrize(
    "act",
    [makes_it_private, undoes_one_of_two_forgettings, imports_it_after_erasing, *map(types_it_again, (0, 1))],
)
def test_on_one_machine_no_decision_takes_another_copy_away(home, act):
    home.grid.add_domain("router", ["router"])
    home.grid.remember(ADMIN, domain="nas")
    act(home)
    home.grid.check(fix=True)
    assert ADMIN in home.context("router")
