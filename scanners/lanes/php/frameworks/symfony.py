"""Symfony and API Platform."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("symfony ApiPlatform api-platform"),
    entries=(
        EntryRule("request", "API processor", base=r"^ApiPlatform\b", name=r"^(process|provide)$", inputs=r"^0 "),
        EntryRule(
            "request", "event listener", has_route=False, base=r"EventSubscriberInterface$", name=r"^on", public=True
        ),
        EntryRule(
            "job", "message handler", class_decorator=r"\bAs(MessageHandler|CronTask|PeriodicTask)", name="^__invoke$"
        ),
        EntryRule("job", "message handler", decorator=r"\bAs(MessageHandler|CronTask|PeriodicTask|EventListener)"),
    ),
    application=r"#\[Route\(|@Route\(",
    authenticated=r"\b(IsGranted|Security|denyAccessUnlessGranted)\(\)",
    anonymous=r"\bPUBLIC_ACCESS\b",
)
