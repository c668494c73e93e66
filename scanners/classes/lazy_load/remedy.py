"""A lazy load happens inside the ORM, where no stub can show it. So it is read from the model, and so is its patch."""

from scanners.classes.lazy_load.fix import fix_load, is_cured
from scanners.proof.remedy import Remedy

REMEDY = Remedy(None, (fix_load,), is_cured=is_cured)
