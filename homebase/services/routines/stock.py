"""The stock check: when an item is low, prepare one order and tell one adult, once."""

from datetime import datetime, timedelta
from itertools import pairwise

from homebase.actions.orders import ORDER_ITEM
from homebase.agent.replies.step_wording import awaited
from homebase.authority.steps import OPEN, Proposal
from homebase.common.forecast import forecast, say_forecast
from homebase.common.matching import item_key
from homebase.common.records import Order, PantryItem
from homebase.gate.queue.intake import Request
from homebase.services.routines.tick import Tick, logger

_HEADING = "Running low on"
_LONGEST_DELIVERY = timedelta(days=14)
_BEST_FIRST = ("suggest", "ask", None, "refuse")

History = list[tuple[datetime, float]]


def check_stock(tick: Tick) -> None:
    for item in tick.store.pantry.items(tick.household):
        if item.is_low:
            with tick.deferring_errors():
                _check(item, tick)


def _check(item: PantryItem, tick: Tick) -> None:
    history = tick.store.pantry.history(item.name)
    orders = tick.store.orders.of_item(item.name, "prepared", "ordered")
    restocks, arrivals = _restocks(item, history), tick.store.orders.arrivals(item.name)
    job, shortage = f"stock {item_key(item.name)}", f"after {len(restocks)} restocks, {arrivals} arrivals"
    if tick.store.runs.claimed(job, shortage) or not tick.household.adults:
        return
    restocked = restocks[-1].timestamp() if restocks else 0
    if any(_is_on_its_way(order, restocked, tick.now) for order in orders):
        return
    if arrivals and (len(history) < 2 or history[-1][1] > history[-2][1]):
        return  # a delivery that was too small to lift it: whoever put it away knows
    heading = _heading(item, history, tick.now)
    plan = [Proposal(action=ORDER_ITEM.name, args={"item": item.name})]
    requests = [Request(adult, "routine", heading) for adult in tick.household.adults]
    # The first adult whom the house rules give the least trouble.
    trial, request = min(
        ((tick.gate.intake.rehearse(plan, request)[0], request) for request in requests),
        key=lambda tried: _BEST_FIRST.index(tried[0].verdict),
    )
    adult = request.person or ""
    if not _is_in_hand(item, restocked, tick):
        plan = tick.gate.intake.judged(plan, request)
    with tick.claim(job, shortage) as mine:
        if not mine or _is_in_hand(item, restocked, tick):
            return
        if trial.missing:
            advice = f"A house rule needs its price first: say “order {item.name} for” and the amount."
            tick.store.news.add(adult, text=f"{heading}\n{advice}")
        else:
            [step] = tick.gate.intake.queue(plan, request)
            if step.verdict == "ask":
                tick.store.news.add(adult, text=f"{heading}\nAn order waits for {awaited(step, adult)}.")
        logger.info("Low on %s; %s will be told.", item.name, adult)


def _restocks(item: PantryItem, history: History) -> list[datetime]:
    """Each time that the count rose to above the low mark. Correcting 14 to 15 is no restock."""
    return [
        at
        for (_, before), (at, count) in pairwise([(datetime.min, 0.0), *history])
        if count > max(before, item.low or 0)
    ]


def _is_on_its_way(order: Order, restocked: float, now: datetime) -> bool:
    """An old order that a restock has followed came long ago, and nobody marked it."""
    placed = order.ordered_at or now
    return order.state == "ordered" and (placed.timestamp() >= restocked or now - placed < _LONGEST_DELIVERY)


def _is_in_hand(item: PantryItem, restocked: float, tick: Tick) -> bool:
    """Whether somebody has already asked for an order during this shortage."""
    prepared = tick.store.orders.of_item(item.name, "prepared")
    asked_for = (step for step in tick.store.steps.having(*OPEN) if step.declared is ORDER_ITEM)
    return any(order.prepared_at.timestamp() > restocked for order in prepared) or any(
        item_key(step.args.get("item", "")) == item_key(item.name) for step in asked_for
    )


def _heading(item: PantryItem, history: History, now: datetime) -> str:
    expected = forecast(history, now) if item.count else None
    outlook = f"; it {say_forecast(expected, now.date())}" if expected else ""
    return f"{_HEADING} {item.name}: {item.count:g} left{outlook}."


def is_stale_shortage(text: str, tick: Tick) -> bool:
    """Whether `text` tells of a shortage that has been restocked or ordered for since."""
    return any(
        not item.is_low or [o.state for o in tick.store.orders.of_item(item.name)][:1] == ["ordered"]
        for item in tick.store.pantry.items(tick.household)
        if text.startswith(f"{_HEADING} {item.name}:")
    )
