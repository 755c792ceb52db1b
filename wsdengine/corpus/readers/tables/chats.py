"""Slack's and Telegram's exports, whose JSON needs more than taking each record's `text`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from html import unescape
from pathlib import PurePosixPath
from typing import Any

from wsdengine.corpus.readers.tables.rows import Row

Record = dict[str, Any]

_SLACK_SIDE_FILES = frozenset([
    "canvas_in_the_conversation", "canvases", "channels", "content_flags", "dms",
    "file_conversations", "groups", "huddle_transcripts", "integration_logs", "lists", "mpims",
    "org_users", "users",
])  # fmt: skip
_SLACK_TIME = re.compile(r"\d{9,10}\.\d{1,6}")
_SLACK_NOTICE = re.compile(
    r"(channel|group)_\w+|(un)?pinned_item|bot_(add|remove|enable|disable)|reminder_add|tombstone"
    r"|huddle_thread|joiner_notification\w*|message_(changed|deleted)"
)
_SLACK_MARKUP = re.compile(
    r"""
      ```.{0,40000}?```
      # An emoji, but not the middle of 10:30:00.
    | (?<!\d):(?=[\w+'-]{0,60}[a-z+-]|100:)[a-z0-9_+'-]{1,60}:(?![^\W_])
    | <(?P<sign>[@#!]?)(?P<target>[^<>|\s]{1,2000})(?:\|(?P<label>[^<>]{0,2000}))?>
    """,
    re.VERBOSE | re.DOTALL,
)
_TELEGRAM_CODE = ("pre", "code", "bot_command")


def is_slack_side_file(name: str, records: object) -> bool:
    """Whether it is one of the lists of users, channels and so on that lie beside the messages."""
    return (
        PurePosixPath(name).stem in _SLACK_SIDE_FILES
        and isinstance(records, list)
        and all(isinstance(record, dict) and "text" not in record for record in records)
    )


def is_slack(records: object) -> bool:
    return (
        isinstance(records, list)
        and all(isinstance(one, dict) for one in records)
        and any(one.get("type") == "message" for one in records)
        and all(_SLACK_TIME.fullmatch(str(one.get("ts"))) for one in records)
    )


def slack_rows(messages: list[Record], channel: str) -> Iterator[Row]:
    """The messages that people wrote, each at its position in the file."""
    names = {}
    for message in messages:  # Only some of a user's messages give the name.
        with suppress(KeyError, TypeError):
            names[message["user"]] = message["user_profile"]["real_name"]
    for position, message in enumerate(messages, 1):
        text = unescape(_SLACK_MARKUP.sub(_as_shown, str(message.get("text") or ""))).strip()
        if not text or _SLACK_NOTICE.fullmatch(str(message.get("subtype"))):
            continue
        user = str(message.get("user") or "")
        sender = names.get(user) or message.get("username") or user
        date = datetime.fromtimestamp(int(float(message["ts"])), UTC).isoformat()
        added = {"text": text, "sender": sender, "date": date, "channel": channel}
        # The blocks only repeat the text.
        yield Row(position, {key: message[key] for key in message if key != "blocks"} | added)


def _as_shown(markup: re.Match[str]) -> str:
    """A link gives its words. A mention keeps an @, so that it gets no sense."""
    if not markup["target"]:
        return ""
    if markup["sign"]:
        return "@" + re.sub(r"\W", "_", (markup["label"] or markup["target"]).lstrip("@"))
    return markup["label"] or markup["target"]


def telegram_chats(export: object) -> list[Record]:
    """The chats in the export of one chat or of a whole account. Other JSON has none."""
    if not isinstance(export, dict):
        return []
    chats = [export]
    for key in ("chats", "left_chats"):
        with suppress(KeyError, TypeError):
            chats += export[key]["list"]
    return [chat for chat in chats if isinstance(chat, dict) and _is_telegram_chat(chat)]


def _is_telegram_chat(chat: Record) -> bool:
    messages = chat.get("messages")
    if not isinstance(messages, list) or "type" not in chat:
        return False
    return all(isinstance(one, dict) and {"id", "type", "date"} <= one.keys() for one in messages)


def telegram_rows(chats: list[Record]) -> Iterator[Row]:
    """The messages that people wrote. With several chats, an id begins with its chat's."""
    for chat in chats:
        for position, message in enumerate(chat["messages"], 1):
            pieces = message.get("text") or []
            text = "".join(map(_telegram_text, pieces if isinstance(pieces, list) else [pieces]))
            if message["type"] == "service" or not text.strip():
                continue
            cells = {key: message[key] for key in message if key != "text_entities"}
            cells |= {"text": text, "sender": message.get("from"), "chat": chat.get("name")}
            if len(chats) > 1:
                cells["id"] = f"{chat.get('id')}/{message['id']}"
            yield Row(position, cells)


def _telegram_text(piece: object) -> str:
    if not isinstance(piece, dict):
        return str(piece)
    return " " if piece.get("type") in _TELEGRAM_CODE else str(piece.get("text", ""))
