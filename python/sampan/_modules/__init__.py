"""How the public modules load on first use, and explain a name that they lack."""
