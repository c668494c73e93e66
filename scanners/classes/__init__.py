"""The defect classes, one folder each. This list gives their order in the coverage block."""

from scanners.classes import (
    combinations,
    copied_accumulator,
    cycle_walk,
    exponential_recursion,
    invariant_recompute,
    lazy_load,
    linear_lookup,
    loop_progress,
    nested_join,
    query_per_element,
    recursion_depth,
    shifted_list,
    whole_table,
)

CLASSES = {
    each.CLASS.id: each.CLASS
    for each in (
        linear_lookup,
        copied_accumulator,
        shifted_list,
        invariant_recompute,
        nested_join,
        combinations,
        recursion_depth,
        cycle_walk,
        exponential_recursion,
        loop_progress,
        query_per_element,
        lazy_load,
        whole_table,
    )
}
