"""Ending every grant at once, when their uses or their time can no longer be counted."""

from datetime import datetime

from homebase.storage import Store


def end_grants(store: Store, now: datetime, adult: str, cause: str) -> None:
    for grant in (*store.grants.having("offered"), *store.grants.having("sealed")):
        grant.state = "revoked" if grant.state == "sealed" else "declined"
        store.grants.save(grant)
        if grant.expires_at > now:
            summary = f"{cause} ended grant {grant.id}."
            store.log.append("grant", now, person=grant.person, decided_by=adult, summary=summary)
