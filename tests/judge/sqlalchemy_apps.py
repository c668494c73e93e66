"""Builds applications on SQLAlchemy, with its own models or SQLModel's, from parts that are free or that are not."""

from tests.judge.shop import LINKS, MODELS, ROOTS, SIZES, indented, listing, random_paths, reading, reducing

_KEYS = {"Shop": ["region"], "Order": ["shop", "courier"], "Invoice": ["order"], "Line": ["order", "product"]}
_BACK = {"shops": "region", "orders": "shop", "lines": "order"}
_BACK |= {back: name for name, back in _BACK.items()}
_DECLARATIVE = """\
from typing import Optional

from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Base(DeclarativeBase):
    pass


class OrderCoupon(Base):
    __tablename__ = "shop_order_coupons"
    order_id: Mapped[int] = mapped_column(ForeignKey("shop_order.id"), primary_key=True)
    coupon_id: Mapped[int] = mapped_column(ForeignKey("shop_coupon.id"), primary_key=True)
"""
_SQLMODEL = """\
from typing import Optional

from sqlmodel import Field, Relationship, SQLModel


class OrderCoupon(SQLModel, table=True):
    __tablename__ = "shop_order_coupons"
    order_id: int = Field(foreign_key="shop_order.id", primary_key=True)
    coupon_id: int = Field(foreign_key="shop_coupon.id", primary_key=True)
"""


def _model(name, is_sqlmodel):
    members = [("id", "int", "primary_key=True"), ("name", "str", ""), ("note", "str", ""), ("cents", "int", "")]
    for key in _KEYS.get(name, ()):
        refers = f'foreign_key="shop_{key}.id"' if is_sqlmodel else f'ForeignKey("shop_{key}.id")'
        members.append((f"{key}_id", "Optional[int]", refers))
    column = "{}: {} = Field({})" if is_sqlmodel else "{}: Mapped[{}] = mapped_column({})"
    lines = [f'__tablename__ = "shop_{name.lower()}"', *(column.format(*each) for each in members)]
    for link in (each for each in LINKS if each.owner == name):
        held = f'list["{link.target}"]' if link.is_many else f'Optional["{link.target}"]'
        options = [f'back_populates="{_BACK[link.name]}"'] if link.name in _BACK else []
        if link.name == "coupons":
            options.append("link_model=OrderCoupon" if is_sqlmodel else 'secondary="shop_order_coupons"')
        if link.is_many:
            order = f'"{link.target}.id"'
            options.append(f'sa_relationship_kwargs={{"order_by": {order}}}' if is_sqlmodel else f"order_by={order}")
        relation = "{}: {} = Relationship({})" if is_sqlmodel else "{}: Mapped[{}] = relationship({})"
        lines.append(relation.format(link.name, held, ", ".join(options)))
    return "\n".join(["", "", f"class {name}({'SQLModel, table=True' if is_sqlmodel else 'Base'}):", *indented(lines)])


def application(chance, names, is_sqlmodel=False):
    models = (_SQLMODEL if is_sqlmodel else _DECLARATIVE) + "\n".join(_model(each, is_sqlmodel) for each in MODELS)
    package = "sqlmodel" if is_sqlmodel else "sqlalchemy"
    files = {"requirements.txt": f"{package}\npsycopg\n", "shop/__init__.py": "", "shop/models.py": f"{models}\n"}
    for name in names:
        build = chance.choice((_in_code, _in_code, _in_schema, _reduced, _reduced, _worked))
        text = "\n".join(build(chance, name, chance.choice(ROOTS), is_sqlmodel))
        files[f"shop/{name}.py"] = f"{_imports(text, package)}\n\n{text}\n"
    return files | SIZES


def _imports(text, package):
    """Only what the code uses, so that a patch must add its own."""
    offered = {
        "typing": ["Optional"],
        "pydantic": ["BaseModel"],
        package: ["func", "select"],
        "sqlalchemy.orm": [
            "Session",
            "contains_eager",
            "defer",
            "joinedload",
            "load_only",
            "selectinload",
            "subqueryload",
        ],
        "shop.models": sorted(MODELS),
    }
    used = {source: [each for each in names if each in text] for source, names in offered.items()}
    return "".join(f"from {source} import {', '.join(names)}\n" for source, names in used.items() if names)


def _steps(chance, root, paths):
    steps, is_careful = [chance.choice(("", f".where({root}.cents > 0)"))], chance.random() < 0.4
    for whole in paths:
        path, first = whole if is_careful else whole[: chance.randrange(len(whole) + 1)], f"{root}.{whole[0].name}"
        loaders = [chance.choice(("selectinload", "selectinload" if each.is_many else "joinedload")) for each in path]
        if path and chance.random() < 0.25:  # Only as the first: below a `selectinload`, SQLAlchemy may drop it.
            loaders[0] = "subqueryload"
        if path and not path[0].is_many and chance.random() < 0.2:
            steps.append(f".outerjoin({first})")
            loaders[0] = "contains_eager"
        if path:
            chain = ".".join(f"{loader}({each.owner}.{each.name})" for loader, each in zip(loaders, path, strict=True))
            steps.append(f".options({chain})")
        elif not whole[0].is_many and chance.random() < 0.3:
            steps.append(f".outerjoin({first})")
    if chance.random() < 0.2:
        keys = "".join(f", {root}.{path[0].name}_id" for path in paths if path[0].has_key)
        steps.append(chance.choice((f".options(load_only({root}.name{keys}))", f".options(defer({root}.note))")))
    return "".join(steps) + f".order_by({root}.id)"


def _fetch(chance, root, steps, is_sqlmodel):
    """The lines that lead up to an expression which gives a list, and that expression."""
    statement = f"select({root}){steps}"
    run = "db.exec({})" if is_sqlmodel else chance.choice(("db.scalars({})", "db.execute({}).scalars()"))
    forms = [
        ([], f"{run.format(statement)}.all()"),
        ([], f"list({run.format(statement)})"),
        ([f"statement = {statement}"], f"{run.format('statement')}.all()"),
    ]
    return chance.choice(forms + [([], f"db.query({root}){steps}.all()")] * 2 * (not is_sqlmodel))


def _source(chance, name, root, paths, is_sqlmodel):
    before, rows = _fetch(
        chance, root, _steps(chance, root, paths) + chance.choice(("", "", ".limit(500)")), is_sqlmodel
    )
    helper = [f"def rows_of_{name}(db):", *indented([*before, f"return {rows}"]), "", ""]
    return chance.choice(
        [([], before, rows), ([], [*before, f"rows = {rows}"], "rows"), (helper, [], f"rows_of_{name}(db)")]
    )


def _value(chance, path):
    def end(row, link):
        held = f"{row}.{link.name}"
        if link.is_many:
            return chance.choice((f"[each.name for each in {held}]", f"len({held})"))
        named = f"({held}.name if {held} else None)" if link.is_optional else f"{held}.name"
        counted = f"select(func.count()).select_from({link.target}).where({link.target}.id == {held}_id)"
        return chance.choice([named, named, named, *(f"{held}_id", f"db.scalar({counted})") * link.has_key])

    return reading("row", path, end, str)


def _in_code(chance, name, root, is_sqlmodel):
    paths = random_paths(chance, root)
    helpers, before, rows = _source(chance, name, root, paths, is_sqlmodel)
    values = [chance.choice(("row.name", "row.name", "row.note")), *(_value(chance, each) for each in paths)]
    if rows == "rows" and chance.random() < 0.15:
        before = [*before, "db.commit()"]
    if paths[0][0].has_key and chance.random() < 0.15:
        lines, parents = _fetch(chance, paths[0][0].target, "", is_sqlmodel)
        before = [*lines, f"parents = {parents}", *before]
    body, helper = listing(chance, rows, values, f"show_{name}")
    text = "\n".join([*helpers, *helper, f"def answer_{name}(db):", *indented([*before, *body])])
    return text.replace(f"show_{name}(row)", f"show_{name}(db, row)").split("\n")


def _schema(name, paths):
    nested, members = [], ['model_config = {"from_attributes": True}', "name: str"]
    for link, *rest in paths:
        nested += _schema(name + link.target, [rest] * bool(rest))
        members.append(f"{link.name}: {'list' if link.is_many else 'Optional'}[{name}{link.target}Out]")
    return [*nested, f"class {name}Out(BaseModel):", *indented(members), "", ""]


def _in_schema(chance, name, root, is_sqlmodel):
    paths = random_paths(chance, root)
    helpers, before, rows = _source(chance, name, root, paths, is_sqlmodel)
    body = [*before, f"return [{name.title()}Out.model_validate(row).model_dump() for row in {rows}]"]
    return [*_schema(name.title(), paths), *helpers, f"def answer_{name}(db):", *indented(body)]


def _worked(chance, name, _, is_sqlmodel):
    """Statements that are written out, beside their batched twins."""
    run = "db.exec" if is_sqlmodel else "db.scalars"
    each = [f"rows = {run}(select(Order)).all()", "for row in rows:"]
    body = chance.choice(
        [
            [*each, "    db.get(Shop, row.shop_id)"],
            [*each, "    db.refresh(row)"],
            [*each, "    row.note = row.name"],
            [*each, '    row.note = "paid"', "    db.flush()"],
            [*each, "    db.merge(Courier(id=row.id, name=row.name, note=row.note, cents=0))"],
            [*each, "    statement = select(Line).where(Line.order_id == row.id)"],
            [*each, f"    lines = {run}(select(Line).where(Line.order_id == row.id)).all()"],
            [
                f"shops = {{shop.id: shop for shop in {run}(select(Shop))}}",
                *each,
                "    row.note = shops[row.shop_id].name",
            ],
            [f"shops = {run}(select(Shop)).all()", *each, "    row.note = db.get(Shop, row.shop_id).name"],
        ]
    )
    return [f"def answer_{name}(db: Session):", *indented(body)]


def _reduced(chance, name, root, is_sqlmodel):
    steps = chance.choice(("", f".where({root}.cents > 0)", f".order_by({root}.id.desc())"))
    statement, run = f"select({root}){steps}", "db.exec" if is_sqlmodel else "db.scalars"
    if chance.random() < 0.2:
        body = reducing(chance, f"(await {run}({statement})).all()")
        return [f"async def answer_{name}(db):", *indented(body)]
    single = [
        f"return {run}({statement}).first().name",
        f"return {run}({statement}.limit(1)).first().name",
        f"return len({run}({statement}.limit(3)).all())",
        f"return db.scalar(select(func.count()).select_from({root}))",
        *[f"return db.query({root}){steps}.first().name", f"return db.query({root}).count()"] * (not is_sqlmodel),
    ]
    before, rows = _fetch(chance, root, steps, is_sqlmodel)
    body = [chance.choice(single)] if chance.random() < 0.35 else [*before, *reducing(chance, rows)]
    return [f"def answer_{name}(db):", *indented(body)]
