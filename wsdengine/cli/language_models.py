"""The options and messages of the commands that ask a language model."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from wsdengine.cli import output
from wsdengine.cli.parameters import Format

if TYPE_CHECKING:
    from wsdengine.feedback.teacher.asking import Asked, Plan

Model = Annotated[
    str | None, Option(metavar="NAME", help="The language model, as its server names it.")
]
Url = Annotated[
    str | None,
    Option(
        "--url",
        metavar="URL",
        help="An OpenAI-compatible server, such as http://localhost:11434/v1. "
        "Default: $OPENAI_BASE_URL. The key, if any, is $OPENAI_API_KEY.",
    ),
]
DryRun = Annotated[bool, Option("--dry-run", help="Print the requests, and send nothing.")]
RequestFields = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A field for each request, such as temperature=0."),
]
Workers = Annotated[int, Option(metavar="N", help="How many requests to send at once.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="How long to wait for a reply.")]


def announce(plan: "Plan") -> None:
    if plan.uses:
        output.tell(f"Sending {_described(plan)}.")


def print_requests(plan: "Plan", format: Format) -> None:
    output.tell(f"This would send {_described(plan)}. The first requests follow.")
    if format != Format.TABLE:
        output.records(plan.requests, format)
        return
    for number, request in enumerate(plan.requests, 1):
        output.say(f"=== Request {number} of {len(plan.requests)} ===")
        for message in request["messages"]:
            for line in (*message["content"].split("\n"), ""):
                output.say(line)


def _described(plan: "Plan") -> str:
    return (
        f"up to {plan.uses:,} uses, each with a line of your text (about {plan.tokens:,} tokens), "
        f"to {plan.model} at {plan.url or 'the address that --url will give'}"
    )


def print_asked(asked: "Asked") -> None:
    output.tell(
        f"Answers: {asked.answers:,} of {asked.uses:,}. Requests: {asked.requests:,}. "
        f"Tokens: {asked.tokens_sent:,} sent, {asked.tokens_received:,} received."
    )
    for reason, uses in asked.lost.most_common():
        output.tell(f"No answer for {uses:,}: {reason}")
