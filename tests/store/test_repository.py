"""What a folder's repository is called, with real git."""

import pytest

from hermes_grid.store.repository import checkout_at
from tests.homes import Home, git, repository, worktree

SHOP = "repo:example.org/team/shop"


def name_of(folder):
    return next(iter(checkout_at(str(folder)).names), None)


@pytest.mark.parametrize(
    "origin",
    [
        "https://example.org/team/shop",
        "https://Example.org/Team/Shop.git/",
        "https://wren:p@ss/word@example.org/team/shop.git",
        "https://example.org:8443/team/shop.git?token=abc",
        "https://example.org/team/shop.git?u=a@b&token=abc#def",
        "https://wren:p#ss?@example.org/team/shop",
        "https://example.org/scm/team/shop.git",
        "https://team@example.org/team/_git/shop",
        "git@ssh.example.org:v3/team/shop",
        "git@example.org:team/shop.git",
        "example.org:team/shop",
        "ssh://git@example.org:2222/team/shop.git",
        "ssh://git@ssh.example.org:443/team/shop.git",
    ],
)
def test_every_form_of_an_origin_gives_one_name(tmp_path, origin):
    assert name_of(repository(tmp_path / "any", origin)) == SHOP


def test_without_an_origin_it_goes_by_its_root(tmp_path):
    (repository(tmp_path / "my shop") / "src").mkdir()
    assert name_of(tmp_path / "my shop/src") == f"repo:{(tmp_path / 'my shop').resolve().as_posix()}"


def test_another_remote_is_not_the_origin(tmp_path):
    shop = repository(tmp_path / "shop")
    git(Home(shop), "remote", "add", "upstream", "https://example.org/team/shop")
    assert name_of(shop) != SHOP


@pytest.mark.parametrize("origin", ["", "git@example.org:team/shop.git"])
def test_worktree_and_local_clone_are_the_same_repository(tmp_path, origin):
    shop = repository(tmp_path / "shop", origin)
    git(Home(tmp_path), "clone", "shop", "clone")
    assert name_of(worktree(shop, tmp_path / "spike")) == name_of(tmp_path / "clone") == name_of(shop)


def test_submodule_is_a_repository_of_its_own(tmp_path):
    shop, library = (
        repository(tmp_path / "shop"),
        repository(tmp_path / "library", "git@example.org:team/library"),
    )
    assert git(Home(shop), "-c", "protocol.file.allow=always", "submodule", "add", str(library), "vendor")
    assert name_of(shop / "vendor") == "repo:example.org/team/library"


def test_home_folder_in_git_is_no_place(tmp_path):
    (repository(tmp_path / "user") / "Documents").mkdir()
    assert name_of(tmp_path / "user/Documents") is None


def test_repository_inside_such_a_home_is_one(tmp_path):
    repository(tmp_path / "user")
    assert name_of(repository(tmp_path / "user/shop", "git@example.org:team/shop")) == SHOP


def test_memory_that_is_kept_in_git_is_no_place(home):
    assert name_of(repository(home.root)) is None


def test_empty_git_folder_is_no_repository(tmp_path):
    (tmp_path / "sandbox/.git").mkdir(parents=True)
    assert name_of(tmp_path / "sandbox") is None
