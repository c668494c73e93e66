"""Signed webhook deliveries."""

import hmac
import json
from dataclasses import dataclass, field

from tests.standin.state import Event, new_id, timestamp


@dataclass
class Attempt:
    event: Event
    status: int  # 0 when nothing answered.
    seconds: float
    id: int = field(default_factory=new_id)
    at: str = field(default_factory=timestamp)

    def json(self):
        about = {"id": self.id, "guid": self.event.delivery, "event": self.event.name}
        return {**about, "delivered_at": self.at, "status_code": self.status}


def signed(event, secret):
    """The headers and body of a delivery."""
    body = json.dumps(event.payload).encode()
    return headers_for(body, secret, event.name, event.delivery), body


def headers_for(body, secret, name, delivery):
    return {
        "content-type": "application/json",
        "x-github-event": name,
        "x-github-delivery": delivery,
        "x-hub-signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
    }
