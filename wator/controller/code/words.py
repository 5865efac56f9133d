"""What may follow `self.`: the parent class's public names, with their docstrings."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from textwrap import dedent

from wator.errors import UserError
from wator.model.fish import Fish
from wator.model.fish.marks import Role, marks_of
from wator.model.fish.setting import Setting
from wator.model.species import find_species, is_built_in
from wator.widgets.editor.completion import Word

_CLASS = re.compile(r"^class +(\w+) *(?:\(([^)]*)\))?", re.MULTILINE)
_OWN_WORD = re.compile(r"^    def (\w+)\((?:self,? *)?([^)]*)\)|(?:^    |self\.)(\w+) *=[^=]", re.M)


def words_at(text: str, position: int) -> list[Word]:
    """For a word that starts there. After `def ` they are the methods to override."""
    line = text[text.rfind("\n", 0, position) + 1 : position]
    if "#" in re.sub(r"\".*?\"|'.*?'", "", line):
        return []
    is_naming_a_method = re.fullmatch(r"\s+def +", line)
    if not (is_naming_a_method or re.search(r"\b(self|super\(\))\.$", line)):
        return []
    classes = list(_CLASS.finditer(text, 0, position))
    inherited = _words_of(_parent_of_last(classes))
    if is_naming_a_method:
        return [word for word in inherited if word.parameters]
    body = _CLASS.split(text[classes[-1].end() :], maxsplit=1)[0] if classes else ""
    own = _own_words(body) if line.endswith("self.") else ()
    return list({word.name: word for word in (*own, *inherited)}.values())


def _parent_of_last(classes: list[re.Match[str]]) -> type[Fish]:
    """The nearest ancestor that is known. A parent in the same file may not have been loaded."""
    wanted = {classes[-1][1]} if classes else set()
    for found in reversed(classes):
        for parent in re.findall(r"\w+", found[2] or "") if found[1] in wanted else ():
            try:
                return find_species(parent)
            except UserError:
                wanted.add(parent)
    return Fish


def _own_words(body: str) -> Iterator[Word]:
    for method, parameters, variable in _OWN_WORD.findall(body):
        if method and not method.startswith("__"):
            yield Word(method, f"({parameters})", "A method of your own.")
        elif variable:
            yield Word(variable, "", "A variable of your own.")


@lru_cache(maxsize=16)
def _words_of(species: type[Fish]) -> list[Word]:
    annotated = (name for owner in species.__mro__ for name in inspect.get_annotations(owner))
    names = sorted(name for name in {*dir(species), *annotated} if not name.startswith("_"))
    return [_word(species, name) for name in names]


def _word(species: type[Fish], name: str) -> Word:
    member = inspect.getattr_static(species, name, None)
    parameters = ""
    if inspect.isfunction(member):
        listed = list(inspect.signature(member).parameters.values())[1:]
        bare = (str(each.replace(annotation=each.empty)) for each in listed)
        parameters = f"({', '.join(bare)})"
    docstrings = (_docstring_in(owner, name) for owner in species.__mro__)
    meaning = next(filter(None, docstrings), "").partition("\n\n")[0]
    mark = marks_of(species).get(name)
    if mark and mark.role is Role.ARENA:
        meaning += " Not in contests."
    return Word(name, parameters, " ".join(meaning.replace("`", "").split()))


def _docstring_in(owner: type, name: str) -> str:
    member = vars(owner).get(name)
    if isinstance(member, Setting):
        return f"{member.help.rstrip('.')}." if member.help else ""
    if inspect.isfunction(member) or isinstance(member, property):
        return inspect.cleandoc(member.__doc__ or "")
    return _variable_docstrings(owner).get(name, "") if is_built_in(owner) else ""


@lru_cache(maxsize=64)
def _variable_docstrings(owner: type) -> dict[str, str]:
    """Python keeps no docstring for a variable, so the string under it is read from the source."""
    try:
        [definition] = ast.parse(dedent(inspect.getsource(owner))).body
    except OSError:
        return {}
    found = {}
    for statement, after in pairwise(getattr(definition, "body", ())):
        match statement, after:
            case (
                ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]),
                ast.Expr(value=ast.Constant(value=str(docstring))),
            ):
                found[name] = inspect.cleandoc(docstring)
    return found
