"""Getting localcite onto a machine, and checking it there."""
