"""React, with the stores that it is used with."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("react preact solid-js"),
    entries=(
        EntryRule(
            "browser",
            "store",
            registrar=r"^(react-redux\.(connect|useSelector)|redux\.createStore|zustand\.create)$|\b(createSlice|createSelector|createAsyncThunk)$",
        ),
    ),
    application=r"createRoot\(|hydrateRoot\(|ReactDOM\.render\(",
)
