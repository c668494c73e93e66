"""Vue."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("vue nuxt"),
    application=r"createApp\(|new Vue\(|<script setup\b",
)
