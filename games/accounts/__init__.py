"""Who is who: accounts, players, tokens and quotas."""
