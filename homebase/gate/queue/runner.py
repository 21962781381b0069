"""Advancing the queue: the only code that runs a tool."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from homebase.actions.toolkit.tool import ActingTool, Call, SendingTool, SlowTool, tool_of
from homebase.authority.grants import Grant
from homebase.authority.ladder import Trust
from homebase.authority.steps import OPEN, Outcome, Result, Step
from homebase.common.errors import FORESEEN, HomebaseError, StorageError, explain
from homebase.common.times import after, say_time
from homebase.declarations import Tier
from homebase.gate.assessing.assessor import PAUSED, Assessment, Assessor
from homebase.gate.context import HomeContext
from homebase.gate.queue.notices import tell_asker, tell_later_askers
from homebase.gate.queue.run_lock import claim, is_watched, watching
from homebase.gate.queue.superseded import Superseded
from homebase.gate.queue.timing import RETRY_AFTER, expiry_of, has_expired, is_for_later

_PATIENCE = 600  # seconds that a requester waits for their step, when another process got to it first
_STOPPED = "Homebase was stopped midway, and nothing was changed. Ask again if you still want it."


class Runner:
    """One pass over the queue. The requester of `watched` is looking on, so gets no notice about it."""

    def __init__(self, context: HomeContext, watched: str | None = None) -> None:
        self._context, self._store, self._watched = context, context.store, watched
        self._now = context.now()
        self._superseded = Superseded(context, self._now, self.close)

    def advance(self, *, quickly: bool = False) -> None:
        """Take up every step that is ready, as its original requester, until nothing more can move.

        `quickly` leaves the slow ones for another pass. So does a transaction: a claim must be committed.
        """
        moved, quickly = True, quickly or self._store.db.in_transaction
        while moved:
            moved, steps = False, self._store.steps.having(*OPEN)
            self._superseded.sweep(steps)  # `_take_up` reads a step again, and so sees if this has ended it
            for step in steps:
                if self._is_ready(step) and not self._left_to_its_asker(step):
                    with self._failing_if_faulty(step):
                        moved |= self._take_up(step, quickly=quickly)

    def close(
        self, step: Step, outcome: Outcome, because: str | None = None, *, by: str | None = None
    ) -> None:
        """Record how a step ended, and tell its requester if they are not there to see."""
        unanswered = step.outcome == "incomplete"
        step.outcome, step.pending, step.because = outcome, [], because or step.because
        self._store.steps.save(step)
        self._store.log.record("outcome", step, self._now, by=by)
        tell_later_askers(step, self._context, self._now)
        if not unanswered and (step.request != self._watched or outcome == "uncertain"):
            tell_asker(step, self._context, self._now)

    def ask_afresh(self, step: Step) -> None:
        """Judge a waiting step under new people or rules. It never runs for that alone: nobody said yes."""
        asked = step.model_copy(deep=True)
        try:
            verdict = Assessor(self._context, self._now).review(step).decision.verdict
        except HomebaseError as error:
            return self.close(step, "failed", str(error))
        if verdict == "refuse" and not self._context.paused_by:
            self._store.log.record("verdict", step, self._now)
            return self.close(step, "refused")
        return self._store.steps.save(step if verdict == "ask" else asked)

    def _is_ready(self, step: Step) -> bool:
        """Whether anything can happen to the step now."""
        if step.outcome == "running" or self._blocker(step) or has_expired(step, self._now):
            return True
        if step.outcome in ("waiting", "incomplete"):
            return False
        just_asked = step.request == self._watched and step.outcome == "held" and not step.approvals
        if not just_asked and self._context.paused_by:  # even in a pause, whoever asks gets an answer
            return False
        if step.outcome == "scheduled":
            return not is_for_later(step, self._now)
        return all(self._store.steps.get(earlier).outcome == "done" for earlier in step.after)

    def _left_to_its_asker(self, step: Step) -> bool:
        """Whether its asker is about to run it elsewhere. Running it here would send them a notice."""
        own_doing = step.outcome == "held" and step.approved_by <= {step.person}
        return own_doing and step.request != self._watched and is_watched(step.request, self._context.folder)

    def _blocker(self, step: Step) -> Step | None:
        earlier = map(self._store.steps.get, step.after)
        return next((other for other in earlier if other.outcome not in (*OPEN, "done")), None)

    @contextmanager
    def _failing_if_faulty(self, step: Step) -> Iterator[None]:
        """A step that trips over a fault in Homebase must not trip every later command too."""
        try:
            yield
        except FORESEEN:
            raise
        except Exception as error:
            if step.outcome != "running":
                self._give_up(step, f"Something went wrong in Homebase ({error!r}), and nothing was changed.")
            raise

    def _take_up(self, seen: Step, *, quickly: bool) -> bool:
        """A quick step is judged, run and logged in one transaction. A slow one is first claimed in one."""
        if not quickly and self._waits_for_keyring(seen):
            return False
        with ExitStack() as held:
            if seen.outcome == "running":
                patience = _PATIENCE if seen.request == self._watched and not quickly else 0
                if not held.enter_context(claim(seen, self._context.folder, patience)):
                    return False
            with self._store.db.transaction():
                step = self._store.steps.get(seen.id)
                if (step.outcome, step.retries) != (seen.outcome, seen.retries) or not self._is_ready(step):
                    return True  # another process has moved it on
                if step.outcome == "running":
                    self._pick_up_after_crash(step)
                    return True
                assessor = Assessor(self._context, self._now)
                sender = self._sender(step, assessor)
                slow = bool(sender) or _takes_long(step)
                if slow and quickly:
                    return False
                self._judge(step, assessor)
                if not _is_running(step):
                    return True
                if not slow:
                    self._run(step, assessor)
                    return True
                held.enter_context(claim(step, self._context.folder, _PATIENCE))
            if sender:
                # If the disk fails midway the step stays running, and so is found to be uncertain.
                with suppress(HomebaseError, OSError):
                    self._send(step, sender, assessor)
            else:
                self._run(step, assessor)
            return True

    def _waits_for_keyring(self, seen: Step) -> bool:
        """Put a retry off while the keyring is locked. That can last days, so it is not logged again."""
        if seen.outcome != "scheduled" or not seen.retry_at or has_expired(seen, self._now):
            return False
        assessor = Assessor(self._context, self._now)
        tool, call = self._sender(seen, assessor), assessor.call(seen.person, seen)
        if not (tool and tool.is_locked_out(seen.parsed_args(), call)):
            return False
        with self._store.db.transaction():
            if (step := self._store.steps.get(seen.id)).outcome == "scheduled":
                step.retry_at = after(self._context.now(), RETRY_AFTER[0])
                self._store.steps.save(step)
        return True

    def _pick_up_after_crash(self, step: Step) -> None:
        """Retry a step whose process died, once. A send may have gone, so it ends as uncertain instead."""
        if isinstance(tool_of(step.declared), SendingTool):
            because = "Homebase stopped midway. It may have happened; I won't try again."
            return self.close(step, "uncertain", because)
        if step.retries:  # it may be what stops Homebase
            return self.close(step, "failed", _STOPPED)
        step.outcome, step.retries = "held", 1
        self._count_grant_use(step, -1)  # the next try counts it again
        return self._store.steps.save(step)

    def _give_up(self, seen: Step, because: str) -> None:
        """Fail a step that has changed nothing, unless it has been moved on."""
        with self._store.db.transaction():
            step = self._store.steps.get(seen.id)
            if step.outcome == seen.outcome:
                self.close(step, "failed", because)

    def _judge(self, step: Step, assessor: Assessor) -> None:
        """The verdict, the budget, the claim and their log entry, in the caller's one transaction."""
        if blocker := self._blocker(step):
            return self.close(
                step,
                "skipped",
                f"It depended on “{blocker.summary}”, which was not done ({blocker.outcome}).",
            )
        if has_expired(step, self._now):
            why = "The answer didn't come in time." if step.outcome == "waiting" else "Its time has passed."
            return self.close(step, "expired", f"{why} Ask again if you still want it.")
        was_approved = bool(step.approvals)
        try:
            assessment = assessor.review(step)
        except HomebaseError as error:
            return self.close(step, "failed", str(error))
        if was_approved and not step.approvals:
            step.because = f"It has changed since it was approved. {step.because}"
        self._store.log.record("verdict", step, self._now)
        return self._follow(step, assessment, assessor)

    def _follow(self, step: Step, assessment: Assessment, assessor: Assessor) -> None:
        decision = assessment.decision
        if decision.verdict == "refuse":
            return self.close(step, "refused")
        if decision.verdict == "suggest":
            return self._suggest(step, assessor)
        if decision.missing:  # a rule came in after it was queued, and nobody is here to ask
            return self.close(
                step, "refused", f"{decision.because} Ask again, and give the {decision.missing}."
            )
        if decision.verdict == "ask":
            step.outcome = "waiting"
            if step.expires_at is None or step.expires_at <= self._now:
                step.expires_at = expiry_of(step, self._now)
        elif is_for_later(step, self._now):
            step.outcome = "scheduled"
        else:
            self._count_permission_used(step, assessment)
            step.outcome = "running"
            return self._store.steps.save(step)
        self._store.steps.save(step)
        return self._store.log.record("outcome", step, self._now)

    def _count_grant_use(self, step: Step, uses: int, recipients: tuple[str, ...] = ()) -> None:
        grants = self._store.grants
        for grant in map(grants.get, filter(None, [step.grant, *(yes.grant for yes in step.approvals)])):
            for effect in grant.effects:
                if effect.step == step.id or effect is grant.effect_for(step.action):
                    effect.used += uses
                    effect.reached = sorted({*effect.reached, *recipients})
            grants.save(grant)

    def _count_permission_used(self, step: Step, assessment: Assessment) -> None:
        """Count the use of whatever grant or promotion lets the step go ahead."""
        self._count_grant_use(step, 1, assessment.facts.recipients)
        trust = self._store.trust.every()
        for scope in step.scopes:
            if trust.get(scope, Trust(scope)).tier is Tier.DO and not step.approvals:
                self._store.trust.mark_used(scope, self._now)

    def _suggest(self, step: Step, assessor: Assessor) -> None:
        args = step.parsed_args()
        try:
            step.result = tool_of(step.declared).bridge(args, assessor.call(step.person, step))
        except HomebaseError as error:
            return self.close(step, "failed", str(error))
        return self.close(step, "suggested")

    def _run(self, step: Step, assessor: Assessor) -> None:
        claimed = step.model_copy()
        try:
            with _prepared(step, assessor.call(step.person, step)) as finish, self._store.db.transaction():
                if self._context.paused_by and step.declared.changes:
                    raise HomebaseError(PAUSED)  # since it was claimed
                step.result = finish()
                self.close(step, "done")
                self._superseded.after(step)
        except (HomebaseError, OSError) as error:
            self._give_up(claimed, explain(error))
            if isinstance(error, StorageError):  # the whole home's trouble, and not only this step's
                raise
        except KeyboardInterrupt:  # or the next command would carry on with what was just called off
            self._give_up(claimed, _STOPPED)
            raise

    def _sender(self, step: Step, assessor: Assessor) -> SendingTool[Any] | None:
        """The step's tool, if running it would use the network."""
        tool = tool_of(step.declared)
        if isinstance(tool, SendingTool):
            with suppress(HomebaseError):
                if tool.uses_network(step.parsed_args(), assessor.call(step.person, step)):
                    return tool
        return None

    def _send(self, step: Step, tool: SendingTool[Any], assessor: Assessor) -> None:
        """A retry goes back into the queue, so that the rules and a pause are checked again."""
        args, last_try = step.parsed_args(), step.retries >= len(RETRY_AFTER)
        attempt = tool.send(args, assessor.call(step.person, step), last_try=last_try)
        self._now, step.result = self._context.now(), attempt.result
        with self._store.db.transaction():
            if attempt.outcome != "scheduled":
                because = None if attempt.outcome == "done" else attempt.result.text
                return self.close(step, attempt.outcome, because)
            step.retry_at = after(self._now, RETRY_AFTER[0 if attempt.locked else step.retries])
            step.outcome, step.retries = "scheduled", step.retries + (not attempt.locked)
            when = "once it is unlocked" if attempt.locked else f"at {say_time(step.retry_at)}"
            step.because = f"{attempt.result.text} I'll try again {when}."
            self._count_grant_use(step, -1)  # the next try counts it again
            self._store.steps.save(step)
            return self._store.log.record("outcome", step, self._now)


@contextmanager
def then_advancing(context: HomeContext, asked: Step | Grant, by: str | None) -> Iterator[str | None]:
    """A transaction in which someone answers what was asked, and then a pass that acts on their answer.

    It gives the id of the request if they are its asker, and so are watching it.
    """
    watched = asked.request if by == asked.person else None
    with watching(watched, context.folder):
        with context.store.db.transaction():
            yield watched
        Runner(context, watched).advance()


def _is_running(step: Step) -> bool:
    return step.outcome == "running"


def _takes_long(step: Step) -> bool:
    """A read may have to look through every file."""
    return step.declared.reads or isinstance(tool_of(step.declared), SlowTool)


def _prepared(step: Step, call: Call) -> AbstractContextManager[Callable[[], Result]]:
    """The part of a run that needs a transaction, with the rest already done."""
    action, tool = step.declared, tool_of(step.declared)
    args = step.parsed_args()
    if isinstance(tool, SlowTool):
        return tool.prepared(args, call)
    if not isinstance(tool, ActingTool):
        raise HomebaseError(f"Homebase has no way to {action.doing}.")
    if action.reads:
        found = tool.run(args, call)
        return nullcontext(lambda: found)
    return nullcontext(partial(tool.run, args, call))
