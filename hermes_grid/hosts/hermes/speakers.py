"""Who is behind an event of Hermes: a person in a chat, or a job and those to whom it answers."""

from collections.abc import Mapping
from typing import Any

from hermes_grid.hosts.hermes.conversations import speaker_in_chat, speaker_on_record, speakers_in
from hermes_grid.store.caller import (
    ALONE,
    GUEST,
    IN_COMPANY,
    LOCAL_PLATFORMS,
    MESSENGERS,
    NEVER_THE_OWNER,
    Caller,
    Speaker,
)
from hermes_grid.store.notices import untraced_helper
from hermes_grid.store.own_files import load_state
from hermes_grid.store.settings import Settings
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import one_line

_HERMES_ITSELF = "system:"
_OWN_HELPERS = ("curator", "kanban")

JOBS_FILE = "cron/jobs.json"


def speaker_of(tree: Tree, event: Mapping[str, Any]) -> Speaker:
    """A sub-agent's events are those of whoever it works for, whose session is `parent`."""
    session = str(event.get("parent") or event.get("session") or "")
    platform, sender, key, chat = (str(event.get(name) or "") for name in ("platform", "sender", "key", "chat"))
    if platform == "cron":
        return _job(tree, session, str(event.get("delivers_to") or ""))
    stored = speaker_on_record(tree.home, session)
    if helper := next((name for name in (platform, stored.platform) if name in _OWN_HELPERS), ""):
        return untraced_helper(tree.home, helper)
    # A session key reads agent:PROFILE:PLATFORM:CHAT_TYPE:CHAT. Of two types, the more guarded holds.
    chat_type, keyed_chat = [*key.split(":")[3:5], "", ""][:2]
    types = {stored.chat_type, chat_type} - {""}
    if platform not in LOCAL_PLATFORMS:
        chat_type = "dm" if types == {"dm"} else "group"
        return _person(
            tree.home, speaker_in_chat(platform, sender, chat_type, chat or keyed_chat or stored.chat)
        )
    is_labelled = platform == "cli" and not sender and stored.platform not in NEVER_THE_OWNER  # by --source
    if not (is_labelled or stored.platform in (*LOCAL_PLATFORMS, *MESSENGERS, "", "unknown")):
        return Speaker(stored.platform, sender, "group")
    # With no sender, the owner may be taking up a group's conversation at the command line.
    speaker = Speaker(platform, sender, "group" if sender and types - {"dm"} else "")
    return speaker.working_in(str(event.get("cwd") or "")) if speaker.is_local else speaker


def _person(home: str, speaker: Speaker) -> Speaker:
    """A turn that Hermes begins by itself in a direct chat is for the one who chats there."""
    if speaker.sender and not speaker.sender.startswith(_HERMES_ITSELF):
        return speaker
    known = speakers_in(home, speaker.platform, speaker.chat) if speaker.is_direct and speaker.chat else []
    senders = (each.sender for each in known if each.sender and not each.sender.startswith(_HERMES_ITSELF))
    return speaker._replace(sender=next(senders, ""))


def _job(tree: Tree, session: str, delivers_to: str) -> Speaker:
    """It gets what its maker would, and is alone only if each of its targets is."""
    listed = listed_jobs(tree.home)
    job = next((job for job in listed if session.rsplit("_", 2)[0] == f"cron_{job.get('id')}"), None)
    if job is None:
        return Speaker("cron", role=GUEST, is_job=True)
    settings, origin = tree.settings, job.get("origin") if isinstance(job.get("origin"), dict) else {}
    made_in = f"{origin.get('platform')}:{origin.get('chat_id')}" if origin else ""
    if origin and origin.get("platform") not in LOCAL_PLATFORMS:
        maker = _reader_of(tree.home, made_in, settings)
        maker = maker._replace(sender=str(origin.get("user_id") or (maker.sender if maker.is_direct else "")))
        if Caller(maker).settled(settings).is_guest:
            return maker._replace(role=GUEST, is_job=True)
    deliver = job.get("deliver") or "local"
    named = [str(name).strip() for name in (deliver if isinstance(deliver, list) else str(deliver).split(","))]
    named = [made_in if name == "origin" and made_in else name for name in named if name != "local"]
    if len(named) == 1 and named != ["all"]:  # Hermes has looked up a home channel or a chat's name
        named = [delivers_to or named[0]]
    readers = (Caller(_reader_of(tree.home, target, settings)).settled(settings) for target in named)
    is_alone = all(reader.is_alone or reader.place in settings.mine for reader in readers)
    return Speaker(
        "cron", role=ALONE if is_alone else IN_COMPANY, is_job=True, job=one_line(str(job.get("id")))
    )


def _reader_of(home: str, target: str, settings: Settings) -> Speaker:
    """`target` is platform:chat, perhaps with a thread. On many platforms a direct chat has its sender's id."""
    platform, _, rest = target.partition(":")
    for chat in (rest, rest.partition(":")[0]):
        if chat and (known := speakers_in(home, platform, chat)):
            return known[-1]
    direct = speaker_in_chat(platform, chat, "dm", chat)
    is_owners = chat and (direct.name in settings.owners + settings.admins or chat in settings.owners)
    return direct if is_owners else Speaker(platform if chat else "", "", "group", chat)


def listed_jobs(home: str) -> list[dict[str, Any]]:
    return [job for job in load_state(home, JOBS_FILE, jobs=list).get("jobs", []) if isinstance(job, dict)]
