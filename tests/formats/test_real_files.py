"""Files as people really save them."""

import codecs
import os
import sqlite3
import subprocess
import sys

import pytest

from hermes_grid import GridError
from tests.homes import INBOX, MEMORY, NAS, SOUL, USER, facts

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX files")
as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="needs to change owners")
CLEAN = "---\ntitle: 运维\nkeywords: [群晖, NAS]\n---\n## Core rules\n- 先做快照 😀\n"
FORMS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "gb18030": lambda text: text.encode("gb18030"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_encoding_and_newlines_read_alike_and_survive_an_edit(home, form):
    home.write(NAS, form(CLEAN))
    assert "- 先做快照 😀\n" in home.context("群晖") and "\ufeff" not in home.context("群晖")
    home.grid.set_domain("nas", rules=["新规则"])
    assert (home / NAS).read_bytes() == form(CLEAN + "- 新规则\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("---\ntitle", "\n\n---\ntitle"),
        ("keywords", "KeyWords"),
        ("[群晖, NAS]", "群晖，NAS"),
        ("[群晖, NAS]", '"群晖、NAS"'),
        ("[群晖, NAS]", "【群晖，NAS】"),
        (": [群晖, NAS]", ":\n\t-\t群晖\n\t- NAS"),
        (": ", "："),
        (": ", ":\t"),
        (" ", "\u00a0"),
        ("## ", ""),
        ("\n", "\n\n"),
        ("---\n", "---  \n"),
    ],
)
def test_slips_give_the_same_result_as_the_clean_file(bare, old, new):
    bare.write(NAS, CLEAN.replace(old, new))
    [domain] = bare.grid.route("群晖 NAS").domains
    assert (domain.title, domain.keywords) == ("运维", ["群晖", "NAS"])
    assert bare.context("NAS").splitlines()[-3].rstrip(":：") in ("Core rules", "核心规则")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\ntitle: x\nkeywords: [a, b\n---\n", "YAML"),
        ("---\nkeywords: [a]\n- note\n", "never closes"),
        ("---\nkeywords: [a]\nKeywords: [b]\n---\n", "twice"),
        ("---\nkeywords: [[a]]\n---\n", "plain list"),
        ("---\nkeywords: [a]\nprivate: maybe\n---\n", "true or false"),
        ("---\nx: &x [a]\nkeywords: *x\n---\n", "aliases"),
        ("---\nkeywords: [a]\n---\n- 改权限前先做快照".encode() + b"\xff\n", "UTF-8"),
    ],
)
def test_broken_file_is_named_never_edited_and_stops_nothing_else(home, content, cause):
    home.write("knowledge/domains/bad.md", content)
    route = home.grid.route("NAS a")
    assert [domain.slug for domain in route.domains] == ["nas"]
    assert "bad.md:" in route.warnings[0] and cause in route.warnings[0]
    before = home.files()
    for write in (
        lambda: home.grid.set_domain("bad", keywords=["c"]),
        lambda: home.grid.remember("x", domain="bad"),
    ):
        with pytest.raises(GridError, match=cause):
            write()
    assert home.files() == before


@pytest.mark.parametrize(
    "name",
    [
        ".x.md",
        "x.md~",
        "x.md.bak",
        "x.bak.md",
        "#x.md",
        "~$x.md",
        "._x.md",
        "x - Copy.md",
        "x - 副本.md",
        "x.sync-conflict-20260101-1-A.md",
        "x (Ada's conflicted copy).md",
        "x_PC_Jan-01-2026_Conflict.md",
        "x (conflicted copy 2026-01-01 120000).md",
        "x_conflict-20260101-120000.md",
        "x copy 2.md",
        "x 的副本.md",
        "x (another copy).md",
        "Copy of x.md",
        "x (SFConflict ada 2026-01-01-12-00-00).md",
        "x [conflicted].md",
        "x.Conflict.md",
        "x-冲突-ada_Win10.md",
        "x_冲突文件_ada_20260101.md",
        "x(ada的冲突副本).md",
        "x_LOCAL_4711.md",
        "@eaDir/x.md",
    ],
)
def test_leftovers_never_load(bare, name):
    bare.domain("x", ["kayak"])
    bare.write(f"knowledge/domains/{name}", CLEAN)
    assert bare.slugs("NAS") == [] == bare.grid.search("快照")


@pytest.mark.parametrize("name", ["x (1)", "x-DESKTOP-4F2K9QA", "x-Adas-MacBook-Pro", "x 2"])
@pytest.mark.parametrize(("shared", "loads"), [("- The kayak is red.\n", False), ("", True)])
def test_text_decides_where_a_person_might_choose_the_name(bare, name, shared, loads):
    bare.write("knowledge/domains/x.md", "## Notes\n- The kayak is red.\n")
    bare.write(f"knowledge/domains/{name}.md", f"## Notes\n{shared}- The orange drive is for photos.\n")
    assert ("photos" in bare.context("What is the orange drive for?")) == loads


@pytest.mark.parametrize(("shared", "stays"), [("- Tapes are changed on Sundays.\n", False), ("", True)])
def test_page_that_is_only_named_for_a_computer_is_not_merged(bare, shared, stays):
    bare.write("knowledge/wiki/Backup.md", "- Tapes are changed on Sundays.\n")
    bare.write("knowledge/wiki/Backup-MacBook.md", f"{shared}- It goes to the orange drive.\n")
    bare.grid.check(fix=True)
    assert (bare / "knowledge/wiki/Backup-MacBook.md").exists() == stays


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_hot_file_that_hermes_cannot_decode_is_not_written_until_converted(home, encoding):
    home.write(MEMORY, "每天备份照片\r\n§\r\n周五交周报".encode(encoding))
    before = home.files()
    with pytest.raises(GridError, match=r"MEMORY\.md.*check --fix"):
        home.grid.memory_add("new")
    assert home.files() == before and "wrong-encoding" in home.rules()
    home.grid.check(fix=True)
    home.grid.memory_add("new")
    assert home.read(MEMORY) == "每天备份照片\r\n§\r\n周五交周报\r\n§\r\nnew"


@pytest.mark.parametrize("words", ["简短回答", "妈妈吃降压药", "北京"])
def test_a_few_chinese_words_in_gbk_are_not_taken_for_korean_or_thai(bare, words):
    bare.write("knowledge/domains/trip.md", f"---\nkeywords: [trip]\n---\n- {words}\n".encode("gbk"))
    assert words in bare.context("trip")


def test_encoding_of_a_short_file_is_reported_as_a_guess(bare):
    bare.write("knowledge/wiki/a.md", "- 简短回答\n".encode("gbk"))
    assert "guessed-encoding" in bare.rules()


LEGACY = {
    "cp1252": "Der Nutzer heißt Jürgen",
    "big5": "每天備份照片，週五交週報",
    "shift_jis": "ユーザーは東京に住んでいます。",
    "gbk": "每天备份照片",
    "cp949": "매일 사진을 백업하고 금요일에 보고서를 낸다",
    "cp1251": "Каждый день делать копию фотографий",
    "cp1250": "Zażółć gęślą jaźń, proszę pamiętać",
}


@pytest.mark.parametrize(("encoding", "text"), LEGACY.items(), ids=LEGACY)
def test_fix_converts_a_legacy_encoding_without_garbling_it(home, encoding, text):
    home.write(MEMORY, text.encode(encoding))
    home.grid.check(fix=True)
    assert home.read(MEMORY) == text


@pytest.mark.parametrize(("encoding", "text"), LEGACY.items(), ids=LEGACY)
def test_scheduled_fix_reports_a_guessed_encoding_and_leaves_it(home, encoding, text):
    home.write(MEMORY, text.encode(encoding))
    assert "wrong-encoding" in home.cli("check", "--fix", "--scheduled").stdout
    assert (home / MEMORY).read_bytes() == text.encode(encoding)


def test_scheduled_fix_converts_what_a_byte_order_mark_makes_certain(home):
    home.write(MEMORY, "每天备份照片".encode("utf-16"))
    home.cli("check", "--fix", "--scheduled")
    assert home.read(MEMORY) == "每天备份照片"


@pytest.mark.parametrize(
    "text",
    ["a\x1b[0m colour", "a\x1b(B\x1b[m", "a\x00b", "~{<:Ky2;S{#~}", "+AB- utf-7", "x" * 300_000 + "é"],
    ids=len,
)
def test_utf8_with_odd_characters_is_read_as_utf8(bare, text):
    bare.write(MEMORY, text)
    assert [entry.text for entry in bare.grid.memory_list()] == [text]


def test_text_that_a_legacy_file_cannot_hold_is_refused_by_name_or_filed_elsewhere(home):
    home.write(NAS, "---\nkeywords: [NAS]\n---\n- Der Nutzer heißt Jürgen\n".encode("cp1252"))
    with pytest.raises(GridError, match=r"nas\.md.*CP1252.*UTF-8"):
        home.grid.remember("NAS 在书房", domain="nas")
    assert home.grid.remember("NAS 在书房").changed == [str(home / INBOX)]


def test_output_is_utf8_under_a_chinese_code_page(by_hand):
    by_hand.append("knowledge/domains/nas-ops.md", "- 😀\n")
    environment = os.environ | {"PYTHONIOENCODING": "cp936", "PYTHONUTF8": "0"}
    assert "😀" in by_hand.cli("route", "--load", "-", stdin="群晖", env=environment).stdout
    assert "警告" in by_hand.cli("check", env=environment).stdout


def test_next_message_sees_every_kind_of_edit(home, monkeypatch):
    monkeypatch.setattr(
        "hermes_grid.index.refresh._CLOCK_TICK_SECONDS", 0
    )  # or every stamp would be distrusted
    assert home.slugs("NAS") == ["nas"]
    status = os.stat(home / NAS)
    home.write(NAS, home.read(NAS).replace("[NAS]", "[SAN]"))
    os.utime(home / NAS, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert sys.platform == "win32" or home.slugs("SAN") == ["nas"]
    home.write("knowledge/domains/.swap", home.read(NAS).replace("[SAN]", "[DAS]"))
    os.replace(home / "knowledge/domains/.swap", home / NAS)
    home.domain("new", ["fresh"])
    assert sorted(home.slugs("DAS fresh")) == ["nas", "new"]


@pytest.mark.parametrize("damage", ["delete", "garbage", "truncate", "middle", "folder"])
def test_damaged_cache_changes_nothing(home, damage):
    expected = home.context("NAS"), home.grid.search("snapshot")
    cache = home / ".grid/cache/index.sqlite"
    data = cache.read_bytes()
    cache.unlink()
    if damage == "folder":
        cache.mkdir()
    elif damage != "delete":
        cache.write_bytes(
            {
                "garbage": b"junk" * 999,
                "truncate": data[:9000],
                "middle": data[:8192].ljust(len(data), b"\xff"),
            }[damage]
        )
    home.write(".grid/usage.tsv", b"\xff\tnonsense\n")
    assert (home.context("NAS"), home.grid.search("snapshot")) == expected


def test_locked_cache_neither_stops_nor_stales_a_route(home):
    home.slugs("NAS")
    holder = sqlite3.connect(home / ".grid/cache/index.sqlite", isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    home.domain("new", ["fresh"])
    assert home.slugs("fresh") == ["new"]
    holder.close()


@posix
def test_links_modes_and_hermes_lock_survive(home, tmp_path):
    vault = tmp_path / "vault.md"
    vault.write_text("\n§\n".join(facts(26)), "utf-8")
    vault.chmod(0o640)
    (home / MEMORY).unlink()
    (home / MEMORY).symlink_to(vault)
    home.grid.demote()
    assert (
        (home / MEMORY).is_symlink()
        and vault.stat().st_mode & 0o777 == 0o640
        and len(vault.read_text("utf-8")) < 1400
    )
    assert (home / f"{MEMORY}.lock").exists() and not (tmp_path / "vault.md.lock").exists()


@posix
def test_dangling_link_is_reported_and_not_written_through(home, tmp_path):
    (home / MEMORY).unlink()
    (home / MEMORY).symlink_to(tmp_path / "unmounted.md")
    with pytest.raises(GridError, match="does not exist"):
        home.grid.memory_add("x")
    assert not (tmp_path / "unmounted.md").exists() and "unreadable-file" in home.rules()


@posix
@pytest.mark.parametrize(
    "link", ["knowledge/domains/x.md", "knowledge/domains/sub", "knowledge/wiki/x.md", USER, SOUL]
)
@pytest.mark.parametrize("target", ["secrets/keys.md", ".env", "auth.json"])
def test_no_link_loads_secrets_or_credentials(home, link, target):
    home.write(target, "---\nkeywords: [hunter]\n---\n- hunter swordfish\n")
    (home / link).unlink(missing_ok=True)
    (home / link).symlink_to((home / target).parent if link.endswith("sub") else home / target)
    assert "swordfish" not in home.context("hunter") and home.grid.search("swordfish", all=True) == []
    assert "swordfish" not in str(home.hook("claude", hook_event_name="SessionStart"))


@as_root
def test_root_keeps_the_owner_of_everything(home):
    home.fill(facts(26))
    subprocess.run(["rm", "-r", home / ".grid", home / f"{MEMORY}.lock"], check=True)
    subprocess.run(["chown", "-R", "10000:10000", home.root], check=True)
    home.grid.demote()
    home.grid.progress("shed", "Began")
    assert (home / INBOX).exists() and {path.stat().st_uid for path in home.root.rglob("*")} == {10000}


@posix
def test_read_only_tree_routes_and_refuses_writes_plainly(home):
    home.domain("new", ["fresh"])
    subprocess.run(["chmod", "-R", "a-w", home.root], check=True)
    # Root ignores file modes unless it gives up the capability to.
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)

    def run(*words):
        return subprocess.run(
            [*prefix, sys.executable, "-m", "hermes_grid", "--home", home.root, *words],
            capture_output=True,
            text=True,
        )

    routed, searched, refused = run("route", "fresh"), run("search", "snapshot"), run("memory", "add", "x")
    subprocess.run(["chmod", "-R", "u+w", home.root], check=True)
    assert routed.stdout.strip().endswith("new.md") and "Snapshot" in searched.stdout
    assert refused.returncode == 1 and refused.stderr.count("\n") == 1 and "permissions" in refused.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="resource limits")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(b"x" * (16 * 2**20 + 1)), "16 MB"),
        (lambda path: path.write_text(f"---\nkeywords: [{'a, ' * 100_000}]\n---\n"), "256 KB"),
        (lambda path: path.write_text(f"---\nkeywords: {'[' * 100_000}\n---\n"), "nest"),
        (
            lambda path: path.write_text(
                "---\na0: &a0 [x]\n"
                + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
                + "---\n"
            ),
            "aliases",
        ),
        (os.mkfifo, "ordinary file"),
        (lambda path: path.symlink_to("/dev/zero"), "ordinary file"),
        (lambda path: path.symlink_to(path), "symbolic links"),
        (lambda path: path.write_text("---\nkeywords: [NAS]\n---\n" + "[[" * 4_000_000), ""),
    ],
)
def test_limits_hold_under_a_cap_on_memory_and_time(home, make, cause):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    make(home / "knowledge/domains/huge.md")
    (home / "knowledge/domains/loop").symlink_to(home / "knowledge/domains")
    done = home.cli("route", "-", stdin="字" * 999_000 + " NAS", preexec_fn=cap)
    assert done.returncode == 0 and str(home / NAS) in done.stdout.splitlines() and cause in done.stderr
    assert "1,000,000" in home.cli("route", "-", stdin="x" * 5_000_000, preexec_fn=cap).stderr


@pytest.mark.parametrize(("tick", "look"), [(2000, lambda grid: None), (0, lambda grid: grid.check())])
def test_edit_that_keeps_its_stamp_is_seen_if_it_is_recent_or_by_check(home, monkeypatch, tick, look):
    monkeypatch.setattr("hermes_grid.index.refresh._CLOCK_TICK_SECONDS", tick)
    monkeypatch.setattr("hermes_grid.index.listing._stamp", lambda status: status.st_size + 1)
    home.slugs("NAS")
    home.write(NAS, home.read(NAS).replace("[NAS]", "[SAN]"))
    look(home.grid)
    assert home.slugs("SAN") == ["nas"]


def test_edit_keeps_comments_and_the_order_of_fields(home):
    text = "---\n# mine\nzebra: 1\nkeywords: [NAS] # why\nalpha: 2\n---\n<!-- a remark -->\n*  Odd  spacing.\n"
    home.write(NAS, text)
    home.grid.set_domain("nas", keywords=["RAID"])
    assert home.read(NAS) == text.replace("[NAS]", "[NAS, RAID]")


@as_root
def test_write_that_cannot_keep_the_owner_is_refused(home):
    os.chown(home / NAS, 10000, 10000)
    before = home.files()
    without_chown = ["setpriv", "--bounding-set=-chown", "--inh-caps=-chown"]
    command = [sys.executable, "-m", "hermes_grid", "--home", home.root, "remember", "The NAS hums."]
    assert subprocess.run(without_chown + command, capture_output=True).returncode == 1
    assert home.files() == before


@pytest.mark.parametrize(("before", "after", "is_found"), [(0, 900, True), (900, 900, False), (900, 0, True)])
def test_middle_of_a_long_message_counts_only_for_keywords(home, before, after, is_found):
    home.grid.remember("The boiler was serviced by Hartley.")
    context = home.context("and so " * before + ". NAS. Who serviced the boiler? " + "and so " * after)
    assert "Snapshot" in context
    assert ("Hartley" in context) == is_found
