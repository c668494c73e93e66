"""The pages of Eloquent and WordPress."""

from scanners.lanes.framework import Framework, Page
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    pages={
        **dict.fromkeys(("paginate", "simplePaginate", "cursorPaginate"), Page(15, 0)),
        "forPage": Page(15, 1),
        "get_posts": Page(5),
    },
    limits=words("numberposts"),
)
