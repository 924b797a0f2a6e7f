"""All outbound HTTP: the client, its check of addresses, and its signatures. It does not import Django."""
