"""Lists that live on the stack until the turn ends. Numba's own cost more than a whole turn."""

import operator
from typing import Any
from zlib import crc32

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    bound_function,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
)

from wator.model.engine.compiler.native.basics import (
    I8,
    I64,
    INT,
    fail_unless,
    known_true,
)
from wator.model.engine.compiler.native.record import (
    HEAD_BYTES,
    HEADS,
    ITEMS,
    LIST_BYTES,
    LISTS_USED,
    MOST_LISTS,
    slot,
)
from wator.model.engine.compiler.native.tokens import LOCATION, has_list


class StackList(types.IterableType):
    """`[]` starts with no item type, and takes that of the first thing appended."""

    mutable = True  # or += would make a new list

    def __init__(self, item: Any) -> None:
        if has_list(item):
            raise TypingError("a list in a list could outlive its room on the stack")
        self.item = types.unliteral(item)
        super().__init__(f"StackList({self.item})")
        self.tag = I64(0 if item == types.undefined else crc32(self.name.encode()))

    @property
    def iterator_type(self) -> Any:
        return Walker(f"Walker({self.item})", self.item)

    def unify(self, context: Any, other: Any) -> Any:
        return other if isinstance(other, StackList) and self.item == types.undefined else None


class Walker(types.SimpleIteratorType):
    pass


PARTS = [("head", types.CPointer(INT)), ("items", types.voidptr), ("fish", types.voidptr)]


@register_model(StackList)
class _ListModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, PARTS)


@register_model(Walker)
class _WalkerModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, [("list", StackList(kind.yield_type)), ("index", types.CPointer(INT))]
        )


class Items:
    """Emits the code that works on one list."""

    def __init__(self, context: Any, builder: Any, kind: StackList, value: Any) -> None:
        self.context, self.builder, self.kind, self.value = context, builder, kind, value
        self.head, self.items, self.fish = cgutils.unpack_tuple(builder, value, len(PARTS))
        # The head: the length, a tag for the items' type, and a shadow of the last eight locations
        # that is right as long as the list has only grown.
        self.tag, self.shadow, self.only_grown = (
            builder.gep(self.head, [I64(i)], inbounds=True) for i in (1, 2, 3)
        )

    @classmethod
    def new(cls, context: Any, builder: Any, kind: StackList, fish: Any) -> "Items":
        used = builder.load(slot(builder, fish, LISTS_USED))
        fail_unless(context, builder, builder.icmp_unsigned("<", used, I64(MOST_LISTS)))
        builder.store(builder.add(used, I64(1)), slot(builder, fish, LISTS_USED))
        head, items = (
            builder.gep(
                builder.load(slot(builder, fish, index, I8.as_pointer())),
                [builder.mul(used, I64(size))],
                inbounds=True,
            )
            for index, size in ((HEADS, HEAD_BYTES), (ITEMS, LIST_BYTES))
        )
        parts = (
            builder.bitcast(head, I64.as_pointer()),
            items,
            builder.bitcast(fish, I8.as_pointer()),
        )
        made = cls(context, builder, kind, cgutils.pack_struct(builder, parts))
        builder.store(I64(0), made.head)
        builder.store(kind.tag, made.tag)
        builder.store(I64(0), made.shadow)
        builder.store(I64(1), made.only_grown)
        return made

    def length(self) -> Any:
        return self.builder.load(self.head)

    def place(self, index: Any) -> Any:
        data = self.context.get_data_type(self.kind.item)
        return self.builder.gep(
            self.builder.bitcast(self.items, data.as_pointer()), [index], inbounds=True
        )

    def get(self, index: Any) -> Any:
        return self.context.unpack_value(self.builder, self.kind.item, self.place(index))

    def pick(self, from_end: Any, otherwise: Any) -> Any:
        """As `item_or`. The item comes from the shadow where that is known to hold them all.

        Then no item is ever read from memory, and the optimizer drops the stores as well.
        """
        builder, length = self.builder, self.length()
        is_empty = builder.icmp_unsigned("==", length, I64(0))
        index = builder.sub(builder.sub(length, I64(1)), from_end)
        stored = builder.select(
            is_empty, otherwise, self.get(builder.select(is_empty, I64(0), index))
        )
        if self.kind.item != LOCATION:
            return stored
        is_short = builder.zext(builder.icmp_unsigned("<=", length, I64(8)), I64)
        holds_all = known_true(builder, builder.and_(builder.load(self.only_grown), is_short))
        shifted = builder.lshr(builder.load(self.shadow), builder.mul(from_end, I64(8)))
        code = builder.and_(shifted, I64(255))  # 0, if there is none
        return builder.select(
            holds_all, builder.or_(code, builder.select(is_empty, otherwise, I64(0))), stored
        )

    def checked(self, index: Any) -> Any:
        builder = self.builder
        from_end = builder.icmp_signed("<", index, I64(0))
        index = builder.select(from_end, builder.add(index, self.length()), index)
        fail_unless(self.context, builder, builder.icmp_unsigned("<", index, self.length()))
        return index

    def append(self, item: Any, wanted: Any = cgutils.true_bit) -> None:
        builder, length = self.builder, self.length()
        room = LIST_BYTES // self.context.get_abi_sizeof(self.context.get_data_type(self.kind.item))
        fail_unless(self.context, builder, builder.icmp_unsigned("<", length, I64(room - 1)))
        self.context.pack_value(builder, self.kind.item, item, self.place(length))
        builder.store(builder.add(length, builder.zext(wanted, I64)), self.head)
        if self.kind.item == LOCATION:
            shadow = builder.load(self.shadow)
            longer = builder.or_(builder.shl(shadow, I64(8)), item)
            builder.store(builder.select(wanted, longer, shadow), self.shadow)


def _is_typed(kind: Any) -> bool:
    return isinstance(kind, StackList) and kind.item != types.undefined


@lower_cast(StackList, StackList)
def _give_type(context: Any, builder: Any, old: Any, new: Any, value: Any) -> Any:
    """Two names for one empty list must not give it two types."""
    tag = Items(context, builder, new, value).tag
    is_untyped = builder.icmp_unsigned("==", builder.load(tag), I64(0))
    fail_unless(
        context,
        builder,
        builder.or_(is_untyped, builder.icmp_unsigned("==", builder.load(tag), new.tag)),
    )
    builder.store(new.tag, tag)
    return value


@intrinsic
def listed(typing: Any, fish: Any, items: Any) -> Any:
    """A new list of a tuple's items. A list stays as it is."""
    if isinstance(items, StackList):
        return items(fish, items), lambda context, builder, _, values: values[1]
    if not isinstance(items, types.BaseTuple):
        return None
    item = typing.unify_types(*map(types.unliteral, items)) if len(items) else types.undefined

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        made = Items.new(context, builder, signature.return_type, values[0])
        for kind, value in zip(
            items, cgutils.unpack_tuple(builder, values[1], len(items)), strict=True
        ):
            made.append(context.cast(builder, value, kind, item))
        return made.value

    return item and (StackList(item)(fish, items), emit)


@intrinsic
def lists_used(_: Any, fish: Any) -> Any:
    return INT(fish), lambda context, builder, _, values: builder.load(
        slot(builder, values[0], LISTS_USED)
    )


@intrinsic
def freeing_lists(_: Any, fish: Any, used_before: Any, result: Any) -> Any:
    """Passes on a call's result. Unless that holds a list, the call's lists are done with."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if not has_list(result):
            builder.store(values[1], slot(builder, values[0], LISTS_USED))
        return values[2]

    return result(fish, INT, result), emit


@intrinsic
def empty_like(_: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return Items.new(
            context, builder, items, Items(context, builder, items, values[0]).fish
        ).value

    return items(items), emit


@intrinsic
def drop_last(_: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        own = Items(context, builder, items, values[0])
        builder.store(builder.sub(own.length(), I64(1)), own.head)
        builder.store(I64(0), own.only_grown)
        return context.get_dummy_value()

    return types.none(items), emit


@intrinsic
def item_or(_: Any, items: Any, index: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return Items(context, builder, items, values[0]).pick(*values[1:])

    return (
        (items.item(items, INT, items.item), emit)
        if _is_typed(items) and types.unliteral(otherwise) == items.item
        else None
    )


@infer_getattr
class _Appending(AttributeTemplate):
    key = StackList

    def _signature(self, items: StackList, item: Any, *wanted: Any) -> Any:
        item = types.unliteral(getattr(item, "type", item))  # an Optional fails if it is None
        typed = items if _is_typed(items) else StackList(item)
        fits = self.context.unify_pairs(item, typed.item) == typed.item
        return types.none(typed.item, *wanted).replace(recvr=typed) if fits else None

    @bound_function("stack_list.append")
    def resolve_append(self, items: StackList, arguments: Any, _: Any) -> Any:
        return self._signature(items, *arguments) if len(arguments) == 1 else None

    @bound_function("stack_list.append_if")
    def resolve_append_if(self, items: StackList, arguments: Any, _: Any) -> Any:
        return self._signature(items, arguments[0], types.boolean)


@lower_builtin("stack_list.append", StackList, types.Any)
@lower_builtin("stack_list.append_if", StackList, types.Any, types.boolean)
def _append(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    Items(context, builder, signature.args[0], values[0]).append(*values[1:])
    return context.get_dummy_value()


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return INT(*arguments) if isinstance(arguments[0], StackList) else None


@lower_builtin(len, StackList)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return Items(context, builder, signature.args[0], values[0]).length()


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _Indexing(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        items, index, *value = arguments
        if not (_is_typed(items) and isinstance(index, types.Integer)):
            return None
        if not value:
            return items.item(items, INT)
        return (
            types.none(items, INT, items.item) if types.unliteral(value[0]) == items.item else None
        )


@lower_builtin(operator.getitem, StackList, INT)
def _get(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    own = Items(context, builder, signature.args[0], values[0])
    return own.get(own.checked(values[1]))


@lower_builtin(operator.setitem, StackList, INT, types.Any)
def _set(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    own = Items(context, builder, signature.args[0], values[0])
    context.pack_value(builder, own.kind.item, values[2], own.place(own.checked(values[1])))
    builder.store(I64(0), own.only_grown)
    return context.get_dummy_value()


@lower_builtin("getiter", StackList)
def _walk(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.pack_struct(builder, (values[0], cgutils.alloca_once_value(builder, I64(0))))


@lower_builtin("iternext", Walker)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    items, place = cgutils.unpack_tuple(builder, values[0], 2)
    own, index = (
        Items(context, builder, StackList(signature.args[0].yield_type), items),
        builder.load(place),
    )
    has_more = builder.icmp_signed("<", index, own.length())
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(own.get(index))
        builder.store(builder.add(index, I64(1)), place)
