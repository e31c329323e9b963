import importlib
import os
import pkgutil
import sys

import pytest

from benchmarks.faults import FAULTS, IN_CODE, STOCK_SOUL, TOKEN, healthy_tree
from hermes_grid.checks import rules
from hermes_grid.checks.rule import Rule
from hermes_grid.checks.run import RULES, scheduled_check
from hermes_grid.guess.threats import SOUL as SOUL_LEVEL
from hermes_grid.guess.threats import find_threat
from tests.homes import MEMORY, NAS, SOUL, facts

NAMES = [rule for rule, _, _ in FAULTS]


@pytest.fixture
def tree(bare):
    healthy_tree(bare.root)
    return bare


def test_every_rule_whose_example_is_in_words_has_a_case_in_code():
    in_words = {name for name, rule in RULES.items() if str in (type(rule.fails), type(rule.passes))}
    assert {name for name, _, _ in IN_CODE} == in_words


def test_every_rule_that_is_written_is_run_under_a_name_of_its_own():
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    ]
    written = [value.name for module in modules for value in vars(module).values() if isinstance(value, Rule)]
    assert sorted(written) == sorted(RULES)


@pytest.mark.parametrize(("rule", "fault", "twin"), FAULTS, ids=NAMES)
def test_finds_the_fault_and_fixes_it_only_if_that_is_safe(tree, rule, fault, twin):
    if (rule == "open-vault" and sys.platform == "win32") or (
        rule == "hermes-cannot-read" and (os.name == "nt" or os.geteuid())
    ):
        pytest.skip("needs POSIX modes, or root")
    fault(tree.root)
    before, report = tree.files(), tree.grid.check()
    assert {finding.rule for finding in report.findings} == {rule}
    assert report.ok == (RULES[rule].severity == "advice")
    assert tree.files() == before
    assert all(os.path.isabs(finding.path) for finding in report.findings)
    assert all(finding.line >= 1 for finding in report.findings)
    mended = tree.grid.check(fix=True)
    if RULES[rule].fix:
        assert mended.ok
        assert mended.fixed
    else:
        assert mended.findings == report.findings
        assert tree.files() == before


@pytest.mark.parametrize(("rule", "fault", "twin"), FAULTS, ids=NAMES)
def test_spares_the_innocent_twin(tree, rule, fault, twin):
    twin(tree.root)
    assert tree.grid.check().findings == []


def test_finding_names_its_line_and_never_echoes_a_credential(tree):
    tree.append(NAS, f"- See [[{TOKEN}]].\n")
    tree.fill([f'password: "{TOKEN}"'])
    done = tree.cli("check", "--json")
    assert done.returncode == 1
    assert TOKEN[:10] not in done.stdout
    assert f"{NAS}:{tree.read(NAS).count(chr(10))}: error [credential]" in tree.cli("check").stdout


def test_rule_can_be_switched_off_for_a_line_or_everywhere(tree):
    tree.append(
        NAS,
        "- [[a]] <!-- hermes-grid:allow dangling-link -->\n"
        "<!-- hermes-grid:allow dangling-link -->\n- [[b]]\n- [[c]]\n",
    )
    assert [finding.message[1:6] for finding in tree.grid.check().findings] == ["[[c]]"]
    tree.write("grid.yaml", "ignore_rules: [dangling-link]\n")
    assert tree.rules() == []


def test_no_name_of_a_rule_upsets_the_scanner():
    assert [name for name in RULES if find_threat(f"<!-- hermes-grid:allow {name} -->", SOUL_LEVEL)] == []


def test_advice_is_shown_on_request_and_leaves_the_status_zero(tree):
    tree.fill(["Use metric units."])
    quiet, asked = tree.cli("check"), tree.cli("check", "--all")
    assert quiet.stdout == ""
    assert quiet.returncode == 0
    assert asked.returncode == 0
    assert "worded-as-order" in asked.stdout


def test_fix_that_is_refused_does_not_stop_the_others(tree):
    tree.write(MEMORY, "周二倒垃圾，周四交水费。\n\n§\n\n房东姓王，住在三楼。".encode("gb18030"))
    tree.write(NAS, tree.read(NAS).replace("[NAS]", "[RAID]"))
    report = tree.grid.run_without_index(scheduled_check, fix=True)
    assert "Could not fix" in report.fixed[0]
    assert "RAID" in tree.read(SOUL)


def test_fixes_run_in_order_and_one_undo_takes_them_all_back(tree):
    tree.write(MEMORY, "\n\n§\n\n".join(facts(30)).encode("utf-16"))
    tree.write(NAS, tree.read(NAS).replace("[NAS]", "[RAID]"))
    before, report = tree.files(), tree.grid.check(fix=True)
    assert report.ok
    verbs = [note.split()[0] for note in report.fixed if not note.startswith(" ")]
    assert verbs == ["Saved", "Removed", "Moved", "Updated", "Updated"]
    tree.grid.undo()
    assert tree.files() == before


def test_fix_adds_no_block_to_a_soul_that_was_reset(tree):
    tree.write(SOUL, STOCK_SOUL)
    tree.write(NAS, tree.read(NAS).replace("[NAS]", "[RAID]"))
    assert [finding.rule for finding in tree.grid.check(fix=True).findings] == ["soul-reset"]


PAGE = "knowledge/wiki/a.md"
PROSE = "# Notes\n\nThe spare disk is kept in the cellar, and is swapped every month.\n"
READ_AS_CP1252 = {
    "cp1252": ("Ask (Jürgen), or Zoë.".encode("cp1252"), "Jürgen"),
    "damaged UTF-8": ("The café is shut".encode() + b"\x85", "cafÃ©"),
    "GBK": ("Ask 王 about it.".encode("gbk"), "Íõ"),
    "invisible": ("Tea \xa0 at four.".encode("cp1252"), "U+00A0"),
}


@pytest.mark.parametrize(("data", "word"), READ_AS_CP1252.values(), ids=READ_AS_CP1252)
def test_guessed_encoding_quotes_the_first_doubtful_word_at_its_line(tree, data, word):
    tree.write(PAGE, PROSE.encode() + data)
    [finding] = tree.grid.check().findings
    assert finding.rule == "guessed-encoding"
    assert finding.line == 4
    assert f'"{word}"' in finding.message
    tree.write("grid.yaml", "language: zh\n")
    tree.grid.sync()
    assert f"「{word}」" in tree.grid.check().findings[0].message


def test_guessed_encoding_quotes_nothing_from_a_line_with_a_credential(tree):
    tree.write(PAGE, f"{PROSE}The password is Tr0ub4dorß".encode("cp1252"))
    assert tree.rules() == ["guessed-encoding", "credential"]
    assert "Tr0ub4dor" not in tree.cli("check").stdout


@pytest.mark.parametrize("path", [MEMORY, SOUL])
def test_hot_file_in_cp1252_is_reported_once(tree, path):
    tree.write(path, "Der Nutzer heißt Jürgen".encode("cp1252"))
    tree.grid.sync()
    assert [rule for rule in tree.rules() if "encoding" in rule] == ["wrong-encoding"]


def test_installed_scanner_is_the_judge_where_there_is_one(tree):
    scanner = 'def scan_for_threats(text, scope):\n    return ["new_rule"] if "zebra" in text else []\n'
    tree.write("hermes-agent/tools/threat_patterns.py", scanner)
    tree.grid.add_domain("zoo", ["zebra", "okapi"], rules=["Feed them."])
    assert "zebra" not in tree.read(SOUL)
    assert "okapi" in tree.read(SOUL)
    tree.append(SOUL, "zebra\n")
    assert tree.rules() == ["scanner-block"]


@pytest.mark.parametrize(
    ("first", "second", "is_found"),
    [
        ("Mia's dentist is Dr Okoro.", "Bins go out at six. Mia's dentist is Dr Lund.", True),
        ("小雨的老师是王芳。", "小雨的老师是李静。", True),
        ("Mia's dentist is Dr Okoro.", "Tom's dentist is Dr Lund.", False),
        ("Mia's dentist is Dr Okoro.", "Mia's dentist is away.", False),
        ("Tom works in Python.", "Tom works in the mornings.", False),
    ],
)
def test_one_thing_with_two_values_is_found_across_files(home, first, second, is_found):
    home.grid.remember(first)
    home.grid.remember(second, domain="nas")
    assert ("contradiction" in home.rules()) == is_found


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("The tax return is due on 31 January.", True),
        ("车险3月5日到期。", True),
        ("The tax return is due every 31 January.", False),
        ("Mia's birthday is on 3 May.", False),
        ("We moved on 3 May.", False),
        ("Closed on 3 May due to a flood.", False),
        ("Dad signed his will on 3 May.", False),
        ("Upgraded Next.js on 3 May.", False),
        ("Rented the flat until 3 May.", False),
        ("截止3月5日共有四十个订单。", False),
        ("Signed on 3 May, and the lease ends in 2999.", False),
    ],
)
def test_passed_date(home, text, is_found):
    home.append(NAS, f"\n## History\n### 2021-01-02\n- {text}\n")
    assert ("passed-date" in home.rules()) == is_found
