"""Judge any strategy. Agents are known here only as functions."""
