"""Kaminari and will_paginate."""

from scanners.lanes.framework import Framework, Page

FRAMEWORK = Framework(
    pages={"page": Page(25), "per": Page(25, 0), "per_page": Page(30, 0), "paginate": Page(30)},
)
