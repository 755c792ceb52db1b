"""Send prompts to a language model, several at a time, and store its answers as they come."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

from wsdengine.db.database import retry
from wsdengine.errors import InputError, ModelError
from wsdengine.feedback.questions import Answer
from wsdengine.feedback.teacher.prompts import Prompt
from wsdengine.feedback.teacher.server import Reply, Server
from wsdengine.records import Progress

_MOST_FAILURES_IN_A_ROW = 5
_NONSENSE = "the reply named no listed choice; try a larger model"
_CUT = "the reply was cut short; raise the server's limit on its length"


@dataclass(frozen=True)
class Plan:
    """What is about to be sent to a language model, and where."""

    model: str
    url: str | None
    uses: int
    """The most uses that will be asked about. Each goes with up to 80 characters on each side."""
    tokens: int
    """An estimate of how many will be sent."""
    requests: list[dict[str, Any]] = field(repr=False)
    """The bodies of those requests that do not depend on earlier answers."""

    @classmethod
    def of(cls, server: Server, prompts: Sequence[Prompt], uses: int) -> "Plan":
        """`prompts` are the first for so many `uses`, and the others are taken to be like them."""
        in_prompts = sum(len(prompt.questions) for prompt in prompts)
        tokens = sum(prompt.tokens for prompt in prompts) * uses // max(in_prompts, 1)
        bodies = [server.body(prompt.messages) for prompt in prompts]
        return cls(server.model, server.url, uses if prompts else 0, tokens, bodies)


@dataclass
class Asked:
    """What came of asking a language model. The tokens are as its server counted them."""

    uses: int = 0
    answers: int = 0
    requests: int = 0
    tokens_sent: int = 0
    tokens_received: int = 0
    lost: Counter[str] = field(default_factory=Counter)
    """How many uses got no answer, by the reason."""


class Asker:
    """`store` is called in the caller's thread, with the answers of one reply."""

    def __init__(
        self,
        server: Server,
        store: Callable[[list[Answer]], object],
        workers: int,
        progress: Progress,
    ) -> None:
        if workers < 1:
            raise InputError(f"There cannot be {workers} workers. Give 1 or more.")
        self.asked = Asked()
        self._server, self._store = server, store
        self._workers, self._progress = workers, progress
        self._failures_in_a_row = 0
        self._reason_to_stop: str | None = None

    def ask(self, prompts: Sequence[Prompt], total: int) -> None:
        """`total` is the number of uses in this call and all the others, for showing progress."""
        waiting = list(reversed(prompts))
        under_way: dict[Future[Reply], Prompt] = {}
        while under_way or (waiting and not self._reason_to_stop):
            while waiting and len(under_way) < self._workers and not self._reason_to_stop:
                prompt = waiting.pop()
                under_way[self._send(prompt)] = prompt
            tokens = self.asked.tokens_sent + self.asked.tokens_received
            stage = f"Asking {self._server.model} ({tokens:,} tokens so far)"
            self._progress(stage, self.asked.uses, total)
            for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                self._take(under_way.pop(future), future)
        if prompts and not self.asked.answers:
            self._stop_for(self.asked.lost.most_common(1)[0][0] if self.asked.lost else "")
        if self._reason_to_stop:
            raise ModelError(
                f"{self._reason_to_stop} Answers stored: {self.asked.answers:,}. "
                "Repeating the command asks only for the rest."
            )

    def _send(self, prompt: Prompt) -> Future[Reply]:
        """Python waits for a pool's threads as it exits, so Ctrl-C would wait for the replies."""
        future: Future[Reply] = Future()

        def fetch() -> None:
            try:
                future.set_result(self._server.reply(prompt.messages))
            except Exception as error:
                future.set_exception(error)

        Thread(target=fetch, daemon=True).start()
        return future

    def _take(self, prompt: Prompt, future: Future[Reply]) -> None:
        """After a reason to stop, the replies that are on their way are still taken."""
        try:
            reply = future.result()
        except ModelError as error:
            self._reason_to_stop = str(error)
            return
        answers = prompt.answers(reply.text, reply.is_whole, self._server.model)
        if answers:
            retry(lambda: self._store(answers))  # They have been paid for.
        asked, uses = self.asked, len(prompt.questions)
        asked.uses += uses
        asked.answers += len(answers)
        asked.requests += 1
        asked.tokens_sent += reply.tokens_sent
        asked.tokens_received += reply.tokens_received
        reason = reply.fault or (_NONSENSE if reply.is_whole else _CUT)
        if len(answers) < uses:
            asked.lost[reason] += uses - len(answers)
        self._failures_in_a_row = 0 if answers else self._failures_in_a_row + 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            self._stop_for(reason)

    def _stop_for(self, reason: str) -> None:
        sentence = f"{self._server.model} is giving no answers: {reason}"
        self._reason_to_stop = self._reason_to_stop or sentence + "." * (not reason.endswith("?"))
