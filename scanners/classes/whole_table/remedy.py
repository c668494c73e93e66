"""What a query fetches is read from the model, and so is its patch."""

from scanners.classes.whole_table.fix import fix_fetch, is_cured
from scanners.proof.remedy import Remedy

REMEDY = Remedy(None, (fix_fetch,), is_cured=is_cured)
