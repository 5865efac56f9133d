"""Turns a method, with all that it calls, into machine code. It knows nothing of oceans.

Machine code does what Python would, or it stops and hands the work over to plain Python. That goes
for a construct that the compiler does not know, and for a value that it cannot hold.

`program.py` starts it. A `Flow` holds one pass over the method, and a `Frame` one call in it. The
other files are mostly functions that take the flow, and say what one kind of Python means.
"""
