"""The words that many languages share."""

import re

ADMITS_NOTHING = re.compile(r"\b(?:None|Optional|null|undefined|Any|any|unknown|object|Nullable|nil)\b|\?")
LOGGING = re.compile(r"(?i)(?:^|\.)_*(?:log|logger|logging|console|warnings)(?:\.|\(\)$)")
COMPATIBILITY = re.compile(r"(?i)legacy|deprecat|backwards?[ _-]?compat|\bcompat(?:ibility)?\b")
MEASUREMENT = re.compile(r"(?i)\d ?(?:ms|s|seconds|x|×|%)(?![a-z])|\b(?:slow|benchmark|latency|timeout)")
CACHE_NAME = re.compile(r"(?i)cache|memo(?!ry)")
# Pairs of calls of which the second gives back what the first was given, or makes the first pointless.
UNDOING = (
    *(("dumps", "loads"), ("stringify", "parse"), ("encode", "decode"), ("split", "join"), ("lower", "upper")),
    *(("toLowerCase", "toUpperCase"), ("serialize", "deserialize"), ("normalize", "denormalize")),
    *(("quote", "unquote"), ("escape", "unescape"), ("reverse", "reverse"), ("reversed", "reversed")),
)
