"""Patches to database queries, for any ORM. Each framework file spells its own: see `lanes/query_forms.py`."""
