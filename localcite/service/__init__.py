"""The gate over HTTP, and the pages where people review what it holds."""
