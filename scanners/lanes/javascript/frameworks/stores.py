"""The stores of user interfaces: Redux, Zustand, Vuex and Pinia."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("redux react-redux @reduxjs/toolkit zustand vuex pinia"),
    stores=r"\buse(App)?Selector\(\)$|\buse\w*Store\(\)$|\.getState\(\)$|\.\$store\b",
    store_connectors=r"^react-redux\.connect\(\)\(\)$",
)
