from scanners.cost.facts import Project
from scanners.schema.catalogue import Catalogue
from scanners.schema.tables import Loading
from tests.snippets import snapshot_of


def tables_of(files):
    project = Project.of(snapshot_of(files))
    return {each.name: each for each in project.shared(Catalogue).tables(project.index.lanes[0])}


def shape(relation):
    return relation.target.name, relation.is_many, relation.key and relation.key.sql_name, relation.reverse


DJANGO = {
    "site/settings.py": '\nAUTH_USER_MODEL = "people.Person"',
    "people/models.py": """
        from django.contrib.auth.models import AbstractUser
        from django.db import models
        class Person(AbstractUser):
            badge = models.CharField(unique=True, db_column="badge_no")
    """,
    "garden/models/plots.py": """
        from django.conf import settings
        from django.db import models
        class Owned(models.Model):
            owner = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="%(class)ss")
            class Meta:
                abstract = True
        class Plot(Owned):
            crops = models.ManyToManyField("Crop")
            beside = models.ForeignKey("self", related_name="+")
        class Crop(models.Model):
            seed = models.OneToOneField(to="people.Person")
            kind = models.CharField()
            class Meta:
                db_table = "crops"
                unique_together = [("seed", "kind")]
    """,
}


def test_django_relations_have_both_sides():
    tables = tables_of(DJANGO)
    assert shape(tables["Plot"].relation("owner")) == ("Person", False, "owner_id", "plots")
    assert shape(tables["Person"].relation("plots")) == ("Plot", True, None, "owner")
    assert shape(tables["Person"].relation("crop")) == ("Crop", False, None, "seed")
    assert shape(tables["Crop"].relation("plot_set")) == ("Plot", True, None, "crops")
    assert tables["Person"].relation("owneds") is None
    assert [each.name for each in tables["Plot"].relations] == ["crops", "beside", "owner"]


def test_django_names_and_keys():
    tables = tables_of(DJANGO)
    assert (tables["Plot"].sql_name, tables["Crop"].sql_name) == ("garden_plot", "crops")
    assert tables["Person"].columns["badge"].sql_name == "badge_no"
    assert tables["Crop"].unique_keys == [{"id"}, {"seed"}, {"seed", "kind"}]


def test_sqlalchemy_relations_in_each_style():
    tables = tables_of(
        {
            "models.py": """
            from sqlalchemy import Column, ForeignKey, Integer
            from sqlalchemy.orm import Mapped, backref, deferred, mapped_column, relationship
            from sqlmodel import Field, Relationship, SQLModel
            class Hive(Base):
                __tablename__ = "hives"
                id = Column(Integer, primary_key=True)
                notes = deferred(Column(Text))
                frames = relationship("Frame", lazy="selectin")
                bees: Mapped[list["Bee"]] = relationship(back_populates="hive")
            class Frame(Base):
                __tablename__ = "frames"
                hive_id = Column(ForeignKey("hives.id"))
                home = relationship(Hive, backref=backref("spares", lazy="dynamic"))
            class Bee(SQLModel, table=True):
                hive_id: int = Field(foreign_key="hives.id")
                hive: Hive | None = Relationship(back_populates="bees")
            class BeeRead(SQLModel):
                hive_id: int
            """
        }
    )
    hive = tables["Hive"]
    assert list(tables) == ["Hive", "Frame", "Bee"]
    assert shape(hive.relation("frames")) == ("Frame", True, None, "")
    assert shape(hive.relation("bees")) == ("Bee", True, None, "hive")
    assert shape(tables["Frame"].relation("home")) == ("Hive", False, "hive_id", "spares")
    assert shape(tables["Bee"].relation("hive")) == ("Hive", False, "hive_id", "bees")
    assert [hive.relation(each).loading for each in ("frames", "bees", "spares")] == [
        Loading.EAGER,
        Loading.LAZY,
        Loading.QUERY,
    ]
    assert hive.columns["notes"].is_deferred
