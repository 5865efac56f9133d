"""What stands in for each of Python's own functions, gathered from the files that have them.

It is Python to write out in place, or else a form, which takes the flow and adds instructions.
"""

from wator.compiler import built_ins, dicts, hints, library, machine_forms, math_module, printing
from wator.compiler.sorting import IN_PYTHON as SORTING

IN_PYTHON = library.IN_PYTHON | dicts.IN_PYTHON | math_module.IN_PYTHON | SORTING
FORMS = built_ins.FORMS | dicts.FORMS | math_module.FORMS | printing.FORMS | machine_forms.ARRAYS
TRUSTED_FORMS = FORMS | machine_forms.FORMS | hints.FORMS
