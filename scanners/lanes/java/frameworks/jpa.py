"""JPA and Spring Data, with the mappers that borrow their annotations."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words(
        "jakarta.persistence javax.persistence javax.jdo org.hibernate org.springframework.data "
        "io.quarkus.hibernate io.micronaut.data androidx.room"
    ),
    model=r"\b(Entity|Table|Document|PersistenceCapable|MappedSuperclass)\(\)$|\bPanacheEntity(Base)?$",
    to_many=r"@(OneToMany|ManyToMany|ElementCollection|MappedCollection)\b|mappedBy",
    to_one=r"@(ManyToOne|OneToOne|DBRef)\b",
)
