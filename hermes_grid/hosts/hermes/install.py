"""Put the plugin into a Hermes home and see that Hermes can run our command, or take it out."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hermes_grid import places
from hermes_grid.edits.owner_only import switch_tidying
from hermes_grid.edits.owners import keep_earlier_owners
from hermes_grid.edits.sync import switch_soul_block
from hermes_grid.errors import GridError, about
from hermes_grid.hosts.hermes.config import PLUGIN_LINK, plugin_lists, plugin_state
from hermes_grid.hosts.hermes.home import PLUGIN, PLUGIN_FOLDER, hermes_root, plugin_code
from hermes_grid.hosts.setup import Setup, own_command
from hermes_grid.store import own_files
from hermes_grid.store.tree import require_home
from hermes_grid.store.writer import notice_soul_edit
from hermes_grid.text import yaml_edit
from hermes_grid.text.decode import Decoded
from hermes_grid.text.yaml_read import load_mapping

_SOURCE = Path(__file__).parent / "plugin"

_IMAGE_HOME, _IMAGE_USER = "/opt/data", 10000  # of the official Docker image
_CONTAINER_SIGNS = ("/.dockerenv", "/run/.containerenv")


def install(setup: Setup, *, mention_others: bool, declines_tidying: bool) -> None:
    tree = setup.tree
    if not tree.layout.has_plugin:
        raise GridError(
            "this is an OpenClaw workspace, not a Hermes home. Run `hermes-grid install openclaw`, or "
            "name another folder with --home."
        ).at(tree.home)
    config = _config_with_plugin(setup, enabled=True)
    is_upgrade = tree.exists(places.SETTINGS)
    setup.ensure_tree()
    if not tree.dry_run:
        require_reachable(setup)
    setup.run(switch_soul_block, is_wanted=True)
    _copy_plugin(setup)
    if setup.write(tree.absolute(places.CONFIG), config):
        setup.note("Enabled it in config.yaml, and changed nothing else there.")
    if not tree.dry_run:
        verify(setup)
    warn_if_short_lived(setup)
    is_new = bool(setup.changed)
    _set_tidying(setup, declines_tidying)
    if is_upgrade:
        setup.run(keep_earlier_owners)
    if is_new:
        setup.note("Restart Hermes, and its gateway if you use one. Then type /grid in a chat.")
    else:
        setup.note("The plugin is already installed and working.")
    if mention_others:
        _mention_other_profiles(setup)


def _copy_plugin(setup: Setup) -> None:
    tree, folder = setup.tree, plugin_code(setup.tree.home)
    # Its entry point comes last, so that an install that is cut short leaves the older plugin whole.
    sources = sorted(filter(Path.is_file, _SOURCE.iterdir()), key=lambda path: path.name == "__init__.py")
    files = {source.name: source.read_bytes() for source in sources}
    if folder != PLUGIN_FOLDER:  # git would refuse to update files that we had changed
        files = {}
        setup.note("Hermes fetched this plugin, so upgrade it with `hermes plugins update hermes-grid`.")
    files[PLUGIN_LINK] = json.dumps({"command": own_command()}, indent=1).encode()
    if sum(setup.write(tree.absolute(f"{folder}/{name}"), data) for name, data in files.items()):
        setup.note("Put the plugin in {plugin_folder}.", plugin_folder=tree.absolute(PLUGIN_FOLDER))


def _set_tidying(setup: Setup, is_declined: bool) -> None:
    """A choice that the user has made stays, until they make another."""
    settings = setup.tree.settings
    is_chosen = "tidy" in settings.values
    if is_chosen and not settings.tidy:
        setup.note("Tidying stays off. /grid tidy on starts it.")
    elif is_declined or not is_chosen:
        setup.run(switch_tidying, not is_declined)


def uninstall(setup: Setup) -> None:
    tree = setup.tree
    require_home(tree)
    folder, config = tree.absolute(PLUGIN_FOLDER), tree.absolute(places.CONFIG)
    if os.path.exists(config) and setup.write(config, _config_with_plugin(setup, enabled=False)):
        setup.note("Took the plugin out of config.yaml.")
    if os.path.lexists(folder):
        if not tree.dry_run:
            for path in Path(folder).glob(".git/objects/*/*"):  # Windows deletes no file that is read-only
                path.chmod(0o600)
            remove = os.unlink if os.path.islink(folder) else shutil.rmtree
            remove(folder)
            own_files.remove(tree.absolute(places.FAULTS))
        setup.changed.append(folder)
        setup.note("Removed {folder}.", folder=folder)
    if setup.changed:
        setup.run(switch_soul_block, is_wanted=False)
        setup.note("Your notes stay where they are. Restart Hermes to finish.")
    else:
        setup.note("The plugin was not installed.")


def profile_homes(home: str) -> list[str]:
    root = hermes_root(home)
    others = (
        os.path.join(root, "profiles", name) for name in own_files.names_in(root, "profiles") if name[0] != "."
    )
    return [root, *filter(os.path.isdir, others)]


def _config_with_plugin(setup: Setup, *, enabled: bool) -> bytes:
    """`hermes plugins enable` would drop the user's comments, so the one list is edited in place."""
    path = setup.tree.absolute(places.CONFIG)
    data = setup.read(path) or b""
    with about(path):
        decoded = Decoded(data)
        text, lists = decoded.text, plugin_lists(decoded.text)
        if (PLUGIN in lists["enabled"]) != enabled:
            edit = yaml_edit.add_item if enabled else yaml_edit.remove_item
            text = edit(text, ["plugins", "enabled"], PLUGIN)
        if enabled and PLUGIN in lists["disabled"]:
            text = yaml_edit.remove_item(text, ["plugins", "disabled"], PLUGIN)
        before, after = (load_mapping(each, is_hosts=True) | {"plugins": ""} for each in (decoded.text, text))
        if before != after or (PLUGIN in plugin_lists(text)["enabled"]) != enabled:
            raise GridError(
                "its `plugins` section cannot be edited safely. Change `{plugin}` in `plugins.enabled` by "
                "hand.",
                plugin=PLUGIN,
            )
    return decoded.encode(text)


def _mention_other_profiles(setup: Setup) -> None:
    homes = [home for home in profile_homes(setup.tree.home) if home != setup.tree.home]
    if names := ", ".join(os.path.basename(home) for home in homes if plugin_state(home) != "on"):
        setup.note(
            "Other profiles have memories of their own and no plugin: {names}. Add --all-profiles to "
            "cover them.",
            names=names,
        )


def require_reachable(setup: Setup) -> None:
    """Before anything is written, so that a plugin that works is not pointed at a command that does not."""
    as_owner = _as_owner_of(setup.tree.home)
    if as_owner and not (output := _ask_status(setup, as_owner)).startswith("{"):
        user, cause = as_owner["user"], output.rpartition("\n")[2]
        raise GridError(
            "user {user}, who owns this home, cannot run it ({cause}), so the plugin was left as it is. "
            "Install hermes-grid as that user; docs/hermes.md has the steps for Docker.",
            user=user,
            cause=cause,
        ).at(own_command()[0])


def verify(setup: Setup) -> None:
    tree = setup.tree
    notice_soul_edit(tree, during_turn=False)
    output = _ask_status(setup, _as_owner_of(tree.home))
    if not output.startswith('{"text"') or plugin_state(tree.home) != "on":
        cause = output.rpartition("\n")[2]
        raise GridError(
            "the plugin is in place, but its command did not answer ({cause}). Reinstall hermes-grid and "
            "try again.",
            cause=cause,
        ).at(own_command()[0])
    own_files.remove(tree.absolute(places.FAULTS))


def _ask_status(setup: Setup, as_owner: dict[str, Any]) -> str:
    """Call the command exactly as the plugin will."""
    command = [*own_command(), "hook", "hermes", "--home", setup.tree.home]
    try:
        done = subprocess.run(
            command, input=b'{"event": "command"}', capture_output=True, timeout=120, **as_owner
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return str(done.stdout + done.stderr, "utf-8", "replace").strip()


def warn_if_short_lived(setup: Setup) -> None:
    root, program = Path(hermes_root(setup.tree.home)), Path(own_command()[0])
    if not root.is_dir() or program.parent.resolve().is_relative_to(root.resolve()):
        return
    is_in_container = any(map(os.path.exists, _CONTAINER_SIGNS))
    is_in_image = is_in_container and program.stat().st_dev == os.stat("/").st_dev != root.stat().st_dev
    if is_in_image or root == Path(_IMAGE_HOME) or root.stat().st_uid == _IMAGE_USER:
        setup.note(
            "Warning: Hermes seems to run in a container that keeps only {root}, and {program} is outside "
            "it. It may be out of Hermes' reach, or gone after an image update. See Docker in "
            "docs/hermes.md.",
            root=root,
            program=program,
        )


def _as_owner_of(home: str) -> dict[str, Any]:
    """Hermes runs as the user who owns its home, and `docker exec` or `sudo` runs us as root."""
    status = os.stat(home)
    if sys.platform != "win32" and os.geteuid() == 0 and status.st_uid:
        return {"user": status.st_uid, "group": status.st_gid, "extra_groups": [], "cwd": "/"}
    return {}
