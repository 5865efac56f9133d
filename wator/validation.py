"""The limits on every setting, as the types that the panel, the options and the files all share."""

import re
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from wator.engine.engine import MAX_THREADS as MAX_THREADS
from wator.errors import UserError

MAX_SIDE = 10_000
MAX_WAIT = 1_000
MAX_SPECIES = 200
MAX_SEED = 2**63 - 1  # the largest whole number that TOML holds
MAX_TEXT_BYTES = 64 * 2**20


def _as_whole_number(value: object) -> object:
    """Reads 1,000 as typed. Left alone, pydantic would read True, and the German 1.000, as 1."""
    if isinstance(value, bool) or (isinstance(value, str) and "." in value):
        raise UserError(f"must be a whole number, not {value!r:.40}")
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", value.strip()):
        return value.replace(",", "")
    return value


def _as_decimal(value: object) -> object:
    """Reads 1/7 as typed."""
    if isinstance(value, bool):
        raise UserError(f"must be a number, not {value}")
    if not isinstance(value, str):
        return value
    parts = re.fullmatch(r"(\d{1,9}) */ *([1-9]\d{0,8})", value.strip())
    return int(parts[1]) / int(parts[2]) if parts else value


def _never_as_none(value: object) -> object:
    return None if isinstance(value, str) and value.strip().lower() == "never" else value


WHOLE = BeforeValidator(_as_whole_number)
DECIMAL = BeforeValidator(_as_decimal)
NEVER_AS_NONE = BeforeValidator(_never_as_none)

Side = Annotated[int, Field(ge=1, le=MAX_SIDE), WHOLE]
Count = Annotated[int, Field(ge=0, le=MAX_SIDE**2), WHOLE]
Share = Annotated[float, Field(ge=0, le=1), DECIMAL]
Steps = Annotated[int, Field(ge=0, le=2**62), WHOLE]
RecordedSteps = Annotated[int, Field(ge=0, le=10**8), WHOLE]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED), WHOLE]
Threads = Annotated[int, Field(ge=1, le=MAX_THREADS), WHOLE]
Order = Literal["fair", "reading"]


def explain(error: ValidationError, name: str = "") -> str:
    """The first fault in one line, such as "rows must be at most 10,000, not 20000"."""
    fault = error.errors()[0]
    where = ".".join(str(part) for part in (name, *fault["loc"]) if part != "")
    context = fault.get("ctx", {})
    match fault["type"]:
        case "greater_than_equal":
            reason = f"must be at least {context['ge']:,}"
        case "less_than_equal":
            reason = f"must be at most {context['le']:,}"
        case "int_parsing" | "int_type" | "int_from_float" | "int_parsing_size":
            reason = "must be a whole number"
        case "float_parsing" | "float_type":
            reason = "must be a number"
        case "value_error":
            return f"{where} {context['error']}".strip()
        case "missing":
            return f"{where} is missing"
        case "extra_forbidden":
            return f"{where} is not a setting"
        case _:
            reason = fault["msg"].replace("Input should", "must")
    return f"{where} {reason}, not {fault['input']!r:.40}".strip()


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def checked(name: str, kind: Any, value: object) -> Any:
    """`value` as the type `kind`, or a ValueError of one line that names it."""
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise UserError(explain(error, name)) from None
