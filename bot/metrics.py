"""Prometheus figures. Every label has a few fixed values, so no name of an account or repository appears."""

from prometheus_client import Counter, Gauge, Histogram

_SLOW = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)

DELIVERIES = Counter("complexity_bot_deliveries", "Webhook deliveries.", ["outcome"])
ACKNOWLEDGEMENT = Histogram("complexity_bot_acknowledgement_seconds", "Time to answer a delivery.")
JOBS = Counter("complexity_bot_jobs", "Attempts at jobs.", ["kind", "outcome"])
JOB_TIME = Histogram("complexity_bot_job_seconds", "Time of one attempt at a job.", ["kind"], buckets=_SLOW)
RUNNING = Gauge("complexity_bot_jobs_running", "Jobs running in this process.")
WAITING = Gauge("complexity_bot_jobs_waiting", "Jobs stored and not started, across all processes.")
ANALYSES = Counter("complexity_bot_analyses", "Child processes run.", ["outcome"])
REQUESTS = Counter("complexity_bot_github_requests", "Requests to GitHub.", ["status"])
REFUSED_WRITES = Counter("complexity_bot_refused_writes", "Writes that GitHub refused.", ["kind"])
RECONCILED = Counter("complexity_bot_reconciled", "Things put right after their job had ended.", ["kind"])
REDELIVERIES = Counter("complexity_bot_redeliveries", "Missed deliveries that GitHub was asked to send again.")
