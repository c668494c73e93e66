"""A stand-in for GitHub: real HTTP on loopback over real git repositories, refusing what GitHub refuses."""
