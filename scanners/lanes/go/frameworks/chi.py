"""chi and gorilla/mux."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/go-chi/chi github.com/gorilla/mux"),
    application=r"(chi|mux)\.NewRouter\(",
    routing=words("Mount"),
    authenticated=r"^jwtauth\.Authenticator\b|^middleware\.BasicAuth\b",
    identifying=r"^jwtauth\.Verifier\b",
)
