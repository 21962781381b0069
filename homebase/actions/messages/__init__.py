"""Messages and drafts: the actions and their arguments."""

from homebase.declarations import LOOKING, Action, Args, Domain, Names, Prose, Search, Tier, When
from homebase.declarations import as_list as as_list


class WriteMessage(Args):
    to: Names
    body: Prose


class SendMessage(WriteMessage):
    at: When | None = None


MESSAGES = Domain("message", __name__, position=2)

ACTIONS = (
    Action(
        "message.list",
        MESSAGES,
        Search,
        Tier.DO,
        "read your own messages",
        LOOKING,
        tool=".tools:ListMessages",
        resolve=".resolve:list_messages",
        reads=True,
    ),
    Action(
        "message.draft",
        MESSAGES,
        WriteMessage,
        Tier.DO,
        "draft messages",
        "Nobody else sees a draft.",
        tool=".tools:DraftMessage",
        resolve=".resolve:write_message",
    ),
    Action(
        "message.send",
        MESSAGES,
        SendMessage,
        Tier.ASK,
        "send messages signed as Homebase",
        "A message that leaves the household cannot be taken back.",
        tool=".sending:SendAsHomebase",
        resolve=".resolve:write_message",
    ),
    Action(
        "message.send_as",
        MESSAGES,
        WriteMessage,
        Tier.SUGGEST,
        "speak as a person",
        "Words in your name should come from you.",
        tool=".tools:SpeakAsPerson",
        resolve=".resolve:write_message",
    ),
)
